apiVersion: volsim/v1
kind: Scenario
metadata:
  name: volume-deleted-before-claim
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - delete: pv/pvc-data
  - delete: pv/pvc-logs
  - sleep: 5s
  - checkpoint: terminating
  - patch:
      object: pv/pvc-logs
      merge:
        metadata:
          finalizers: null
  - sleep: 5s
  - checkpoint: lost
  - delete: pvc/data
  - delete: pvc/logs
  - delete: pod/a
  - sleep: 10s
  - sleep: 21s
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
