apiVersion: volsim/v1
kind: Scenario
metadata:
  name: restart-while-unstage-fails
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
  - wait:
      pod: c
      status: Running
  - inject:
      call: NodeUnstageVolume
      code: Internal
      volume: pv-x
  - inject:
      call: NodeUnpublishVolume
      code: Internal
      volume: pv-y
  - delete: pod/a
  - delete: pod/b
  - sleep: 25s
  - checkpoint: failing
  - stop: kubelet/node-1
  - heal: NodeUnstageVolume
  - heal: NodeUnpublishVolume
  - sleep: 3s
  - start: kubelet/node-1
  - sleep: 45s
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
kind: PersistentVolume
metadata:
  name: pv-z
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-z
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: z
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-z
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
