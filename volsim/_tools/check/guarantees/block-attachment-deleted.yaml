apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-attachment-deleted}
spec:
  steps:
    - inject: {call: NodeStageVolume, code: Internal}
    - inject: {call: ControllerUnpublishVolume, code: Internal}
    - wait: {call: NodeStageVolume}
    - delete: volumeattachment/pv-data
    - sleep: 10s
    - heal: NodeStageVolume
    - sleep: 40s
    - note: a block volume whose VolumeAttachment is being deleted is not mapped
    - assert: {pod: a, status: ContainerCreating}
    - heal: ControllerUnpublishVolume
    - wait: {pod: a, status: Running, timeout: 10m}
    - delete: pod/a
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
