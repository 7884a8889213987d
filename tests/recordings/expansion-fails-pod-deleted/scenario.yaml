apiVersion: volsim/v1
kind: Scenario
metadata:
  name: expansion-fails-pod-deleted
spec:
  drivers:
  - name: disk.example.com
    kind: disk
    stage: false
  steps:
  - patch:
      object: pvc/data
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 20s
  - inject:
      call: NodeExpandVolume
      code: Internal
  - apply: pod/a
  - wait:
      call: NodeExpandVolume
  - sleep: 5s
  - delete: pod/a
  - sleep: 35s
  - checkpoint: deleted
  - sleep: 356s
  deferred:
  - pod/a
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: sc
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: sc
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
