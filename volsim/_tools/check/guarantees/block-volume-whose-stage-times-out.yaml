apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-volume-whose-stage-times-out}
spec:
  steps:
    - inject: {call: NodeStageVolume, code: DeadlineExceeded, effect: true}
    - apply: pod/a
    - wait: {call: NodeStageVolume}
    - sleep: 10s
    - inject: {call: NodeUnstageVolume, code: Internal}
    - delete: pod/a
    - sleep: 1m
    - note: a block volume whose stage may have worked stays in use until it is unstaged
    - checkpoint: unstaging
    - heal: NodeUnstageVolume
    - heal: NodeStageVolume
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
