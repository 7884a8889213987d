apiVersion: volsim/v1
kind: Scenario
metadata:
  name: unpublish-times-out-next-pod
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - wait:
      pod: b
      status: Running
  - inject:
      call: NodeUnpublishVolume
      code: DeadlineExceeded
      volume: pv-x
      effect: true
  - inject:
      call: NodeUnstageVolume
      code: DeadlineExceeded
      volume: pv-y
      effect: true
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - apply: pod/c
  - apply: pod/d
  - sleep: 25s
  - checkpoint: wanted
  - heal: NodeUnpublishVolume
  - heal: NodeUnstageVolume
  - sleep: 45s
  - sleep: 2s
  deferred:
  - pod/c
  - pod/d
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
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
  name: d
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: y
      mountPath: /y
  volumes:
  - name: y
    persistentVolumeClaim:
      claimName: y
