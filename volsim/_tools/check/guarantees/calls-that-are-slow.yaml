apiVersion: volsim/v1
kind: Scenario
metadata: {name: calls-that-are-slow}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - inject: {call: NodeUnpublishVolume, code: Internal, times: 6}
    - delete: pod/a
    - sleep: 20s
    - inject: {call: NodePublishVolume, delay: 30s, times: 1}
    - apply: pod/c
    - sleep: 2s
    - apply: pod/d
    - delete: pod/b
    - sleep: 2m
    - note: an operation that had to wait for another runs after it
    - checkpoint: done
    - inject: {call: NodeUnpublishVolume, delay: 30s, times: 1}
    - delete: pod/c
    - sleep: 5s
    - apply: pod/a
    - delete: pod/d
    - sleep: 1m
    - checkpoint: done-again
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
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
