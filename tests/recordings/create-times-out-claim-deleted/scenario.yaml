apiVersion: volsim/v1
kind: Scenario
metadata:
  name: create-times-out-claim-deleted
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: CreateVolume
      code: DeadlineExceeded
      effect: true
  - apply: pvc/data
  - sleep: 5s
  - delete: pvc/data
  - sleep: 1s
  - checkpoint: deleted
  - heal: CreateVolume
  - sleep: 25s
  - checkpoint: reclaimed
  - inject:
      call: CreateVolume
      code: DeadlineExceeded
      effect: true
  - apply: pvc/logs
  - sleep: 5s
  - stop: provisioner
  - heal: CreateVolume
  - delete: pvc/logs
  - sleep: 3s
  - start: provisioner
  - sleep: 15s
  deferred:
  - persistentvolumeclaim/data
  - persistentvolumeclaim/logs
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: logs
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
