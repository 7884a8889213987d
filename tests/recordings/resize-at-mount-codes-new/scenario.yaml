apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-at-mount-codes-new
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/y
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/z
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 5s
  - inject:
      call: NodeExpandVolume
      code: InvalidArgument
      volume: pvc-x
  - inject:
      call: NodeExpandVolume
      code: FailedPrecondition
      volume: pvc-y
  - inject:
      call: NodeExpandVolume
      code: Unimplemented
      volume: pvc-z
  - apply: pod/a
  - apply: pod/b
  - apply: pod/c
  - sleep: 38s
  - checkpoint: failing
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 40s
  deferred:
  - pod/a
  - pod/b
  - pod/c
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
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
  name: y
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
  name: z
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
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: y
      mountPath: /y
      subPath: s
  volumes:
  - name: y
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: z
      mountPath: /z
  volumes:
  - name: z
    persistentVolumeClaim:
      claimName: z
