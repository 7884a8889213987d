apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-backoff-forgotten-at-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - apply: job/j
  - sleep: 2s
  - delete: pod/j-1
  - wait:
      pod: j-2
      status: Pending
      timeout: 25s
  - sleep: 2s
  - delete: pod/j-2
  - wait:
      pod: j-3
      status: Pending
      timeout: 35s
  - restart: controller-manager
  - sleep: 20s
  - delete: pod/j-3
  - sleep: 25s
  - checkpoint: replaced
  - delete: job/j
  - sleep: 3s
  - sleep: 2s
  deferred:
  - job/j
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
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
          claimName: a
