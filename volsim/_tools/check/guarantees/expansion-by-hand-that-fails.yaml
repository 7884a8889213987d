apiVersion: volsim/v1
kind: Scenario
metadata: {name: expansion-by-hand-that-fails}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeExpandVolume, code: Internal}
    - patch: {object: pv/pv-data, merge: {spec: {capacity: {storage: 2Gi}}}}
    - sleep: 3m
    - apply: pod/b
    - sleep: 5s
    - note: a claim keeps its size, and a new pod waits, while the node's expansion fails
    - checkpoint: failing
    - heal: NodeExpandVolume
    - sleep: 5m
    - note: an expansion that has failed is tried again
    - checkpoint: expanded
    - delete: pod/a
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
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
