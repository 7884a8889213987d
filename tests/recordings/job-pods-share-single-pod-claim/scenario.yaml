# A Job runs three pods in turn on a ReadWriteOncePod claim.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-pods-share-single-pod-claim
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: j-3
      status: Completed
      timeout: 60s
  - sleep: 10s
  - sleep: 22s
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
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: x
  completions: 3
