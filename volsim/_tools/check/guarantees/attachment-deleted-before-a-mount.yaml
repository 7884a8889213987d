apiVersion: volsim/v1
kind: Scenario
metadata: {name: attachment-deleted-before-a-mount}
spec:
  steps:
    - inject: {call: NodeStageVolume, code: Internal}
    - inject: {call: ControllerUnpublishVolume, code: Internal}
    - wait: {call: NodeStageVolume}
    - delete: volumeattachment/pv-data
    - sleep: 10s
    - heal: NodeStageVolume
    - sleep: 40s
    - note: a volume whose VolumeAttachment is being deleted is not mounted
    - assert: {pod: a, status: ContainerCreating}
    - inject: {call: ControllerPublishVolume, code: Internal}
    - heal: ControllerUnpublishVolume
    - sleep: 6m
    - note: a volume whose new VolumeAttachment is not attached yet is not mounted
    - assert: {pod: a, status: ContainerCreating}
    - heal: ControllerPublishVolume
    - wait: {pod: a, status: Running, timeout: 10m}
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
