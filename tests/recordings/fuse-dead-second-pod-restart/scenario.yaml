apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fuse-dead-second-pod-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: fuse.example.com
    kind: fuse
  steps:
  - wait:
      pod: a
      status: Running
  - stop: fuse/node-1/pv-x
  - restart: kubelet/node-1
  - sleep: 12s
  - apply: pod/b
  - sleep: 22s
  - checkpoint: dead
  - delete: pod/a
  - sleep: 20s
  - checkpoint: a-deleted
  - delete: pod/b
  - sleep: 25s
  - sleep: 7s
  deferred:
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fuse.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: ''
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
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
