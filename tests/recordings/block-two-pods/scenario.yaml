# Two pods share a raw block volume, and go one after the other. A third lists it under volumeMounts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-two-pods}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
  - wait: {pod: a, status: Running}
  - apply: pod/b
  - wait: {pod: b, status: Running}
  - apply: pod/c
  - sleep: 25s
  - checkpoint: both
  - delete: pod/a
  - delete: pod/c
  - sleep: 25s
  - checkpoint: one
  - delete: pod/b
  - sleep: 40s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 320Mi}
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  resources: {requests: {storage: 320Mi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeDevices: [{name: data, devicePath: /dev/xvda}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeDevices: [{name: data, devicePath: /dev/xvda}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
