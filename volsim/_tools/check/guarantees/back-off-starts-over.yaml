apiVersion: volsim/v1
kind: Scenario
metadata: {name: back-off-starts-over}
spec:
  steps:
    - inject: {call: NodeStageVolume, code: Internal, times: 9}
    - inject: {call: NodePublishVolume, code: Internal, times: 9}
    - wait: {pod: a, status: Running, timeout: 30m}
    - inject: {call: NodePublishVolume, code: Internal, times: 1}
    - apply: pod/b
    - sleep: 15s
    - note: after a success, a failure is soon tried again
    - assert: {pod: b, status: Running}
    - inject: {call: NodeUnpublishVolume, code: Internal, times: 9}
    - delete: pod/a
    - sleep: 70s
    - apply: pod/c
    - sleep: 15s
    - note: one pod's back-off does not hold another pod up
    - assert: {pod: c, status: Running}
    - heal: NodeUnpublishVolume
    - delete: pod/b
    - sleep: 15s
    - checkpoint: other-gone
    - delete: pod/c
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
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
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
