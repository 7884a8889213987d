apiVersion: volsim/v1
kind: Scenario
metadata: {name: node-without-the-driver}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - stop: registrar/node-1
    - sleep: 10s
    - apply: pod/a
    - sleep: 1m
    - note: a disk is not attached to a node that lacks its driver
    - checkpoint: lacking
    - delete: pod/a
    - sleep: 5m
    - inject: {call: NodeGetInfo, code: Internal, node: node-2}
    - restart: registrar/node-2
    - sleep: 2m
    - apply: pod/b
    - sleep: 2m
    - note: a driver whose NodeGetInfo fails is not used
    - checkpoint: refused
    - heal: NodeGetInfo
    - sleep: 12m
    - note: a driver is registered once it answers
    - assert: {pod: b, status: Running}
    - delete: pod/b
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
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
