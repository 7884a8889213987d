apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-at-mount
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - patch:
      object: pvc/data
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 10s
  - checkpoint: pending
  - inject:
      call: NodeExpandVolume
      code: Internal
      times: 3
  - apply: pod/a
  - wait:
      pod: a
      status: Running
  - sleep: 15s
  - sleep: 15s
  deferred:
  - pod/a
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
