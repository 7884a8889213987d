apiVersion: volsim/v1
kind: Scenario
metadata:
  name: slow-unstage-kubelet-restart-return
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    lock: true
  steps:
  - wait:
      pod: a
      status: Running
  - inject:
      call: NodeUnstageVolume
      delay: 25s
      times: 1
  - delete: pod/a
  - wait:
      call: NodeUnstageVolume
  - sleep: 3s
  - restart: kubelet/node-1
  - sleep: 5s
  - apply: pod/b
  - sleep: 10s
  - checkpoint: unstaging
  - wait:
      pod: b
      status: Running
  - sleep: 15s
  - sleep: 15s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: std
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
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
  nodeName: node-1
