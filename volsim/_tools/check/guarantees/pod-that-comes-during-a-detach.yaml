apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-that-comes-during-a-detach}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: ControllerUnpublishVolume, code: Internal, times: 3}
    # The next attach outlasts the late news, or the controller would patch the node from a stale copy.
    - inject: {call: ControllerPublishVolume, code: Internal, times: 5}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - delay: {site: watch node, duration: 25s, times: 6}
    - wait: {call: ControllerUnpublishVolume}
    - apply: pod/b
    - wait: {pod: b, status: Running, timeout: 10m}
    - sleep: 1m
    - note: a pod that comes while its disk is being detached gets a disk that works
    - assert: {pod: b, canUse: /data}
    - delete: pod/b
    - stop: controller-manager
    - sleep: 30s
    - delay: {site: patch node, duration: 30s, times: 1}
    - start: controller-manager
    - sleep: 2s
    - apply: pod/a
    - sleep: 3m
    - note: a disk is not detached if its node takes it up again before it has been unlisted
    - assert: {pod: a, canUse: /data}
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
