apiVersion: volsim/v1
kind: Scenario
metadata:
  name: delete-volume-fails-then-retained
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: DeleteVolume
      code: Internal
  - delete: pvc/a
  - delete: pvc/b
  - sleep: 13s
  - checkpoint: failing
  - patch:
      object: pv/pvc-a
      merge:
        spec:
          persistentVolumeReclaimPolicy: Retain
  - sleep: 3s
  - delete: pv/pvc-a
  - delete: pv/pvc-b
  - sleep: 13s
  - checkpoint: deleted
  - heal: DeleteVolume
  - sleep: 45s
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
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: idle
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts: []
