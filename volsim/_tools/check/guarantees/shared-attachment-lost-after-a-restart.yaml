apiVersion: volsim/v1
kind: Scenario
metadata: {name: shared-attachment-lost-after-a-restart}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: network, attach: true}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnstageVolume, code: Internal, effect: true}
    - inject: {call: ControllerPublishVolume, code: Internal, node: node-2}
    - delete: pod/a
    - apply: pod/b
    - sleep: 10s
    - stop: controller-manager
    - delete: {object: pod/b, force: true}
    - start: controller-manager
    - sleep: 20s
    - inject: {call: NodeStageVolume, code: Internal}
    - heal: NodeUnstageVolume
    - apply: pod/c
    - sleep: 20s
    - delete: volumeattachment/node-1/pv-data
    - sleep: 5s
    - heal: NodeStageVolume
    - sleep: 6m
    - note: a shared volume's attachment that has been deleted is made again
    - assert: {pod: c, status: Running}
    - delete: pod/c
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
