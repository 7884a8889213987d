# A Job with an unscheduled pod and a newer one that waits for a Secret has its parallelism lowered;
# a second's pod fails twice.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-parallelism-lowered
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - sleep: 3s
  - patch:
      object: job/j
      merge:
        spec:
          parallelism: 2
  - sleep: 3s
  - delete: pod/holder
  - sleep: 4s
  - checkpoint: two
  - patch:
      object: job/j
      merge:
        spec:
          parallelism: 1
  - delete: pod/k-1
  - sleep: 14s
  - delete: pod/k-2
  - sleep: 12s
  - checkpoint: backing-off
  - sleep: 15s
  - checkpoint: again
  - apply: secret/s
  - sleep: 30s
  - sleep: 20s
  deferred:
  - secret/s
---
apiVersion: v1
kind: Secret
metadata:
  name: s
stringData:
  k: redacted-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOncePod
  csi:
    driver: net.example.com
    volumeHandle: vol-pv-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
  storageClassName: ''
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
        - name: v1
          mountPath: /v1
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: x
      - name: v1
        secret:
          secretName: s
  completions: 2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: k
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        secret:
          secretName: s
  podReplacementPolicy: Failed
---
apiVersion: v1
kind: Pod
metadata:
  name: holder
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts: []
