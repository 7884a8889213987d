apiVersion: volsim/v1
kind: Scenario
metadata: {name: attachment-lost-after-a-restart}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - stop: controller-manager
    - delete: {object: pod/a, force: true}
    - sleep: 1m
    - start: controller-manager
    - sleep: 1m
    - inject: {call: NodeStageVolume, code: Internal}
    - apply: pod/a
    - sleep: 30s
    - delete: volumeattachment/pv-data
    - sleep: 5s
    - heal: NodeStageVolume
    - sleep: 5m
    - note: an attachment that has been deleted is made again
    - assert: {pod: a, status: Running}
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
