apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-offline-only
spec:
  drivers:
  - name: disk.example.com
    kind: disk
    expand: offline
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 10s
  - patch:
      object: pvc/data
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 10s
  - checkpoint: refused
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - sleep: 70s
  - checkpoint: pending
  - apply: pod/a
  - wait:
      pod: a
      status: Running
  - sleep: 15s
  - sleep: 15s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
reclaimPolicy: Delete
allowVolumeExpansion: true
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
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
