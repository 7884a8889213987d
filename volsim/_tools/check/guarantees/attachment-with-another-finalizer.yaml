apiVersion: volsim/v1
kind: Scenario
metadata: {name: attachment-with-another-finalizer}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - patch:
        object: volumeattachment/pv-data
        merge: {metadata: {finalizers: [external-attacher/disk-example-com, example.com/audit]}}
    - delete: pod/a
    - sleep: 1m
    - note: a VolumeAttachment that another finalizer keeps says that its disk is detached
    - checkpoint: detached
    - apply: pod/a
    - sleep: 1m
    - patch: {object: volumeattachment/pv-data, merge: {metadata: {finalizers: []}}}
    - sleep: 3m
    - note: a disk is attached again once its old VolumeAttachment has gone
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - sleep: 1m
    - inject: {call: NodeStageVolume, code: Internal}
    - apply: pod/a
    - wait: {call: NodeStageVolume}
    - patch: {object: volumeattachment/pv-data, merge: {metadata: {finalizers: [external-attacher/disk-example-com, example.com/audit]}}}
    - delete: volumeattachment/pv-data
    - sleep: 3m
    - note: a node no longer lists a disk whose VolumeAttachment says that it is detached
    - checkpoint: unlisted
    - heal: NodeStageVolume
    - patch: {object: volumeattachment/pv-data, merge: {metadata: {finalizers: []}}}
    - wait: {pod: a, status: Running, timeout: 10m}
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
