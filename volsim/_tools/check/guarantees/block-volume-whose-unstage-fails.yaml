apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-volume-whose-unstage-fails}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnstageVolume, code: Internal, effect: true}
    - delete: pod/a
    - wait: {call: NodeUnstageVolume}
    - sleep: 10s
    - inject: {call: NodeStageVolume, code: Internal}
    - apply: pod/b
    - sleep: 1m
    - note: a block volume is staged again after an unstage that may have worked
    - assert: {pod: b, status: ContainerCreating}
    - heal: NodeStageVolume
    - heal: NodeUnstageVolume
    - wait: {pod: b, status: Running, timeout: 10m}
    - delete: pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
