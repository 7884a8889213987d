apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-volume-grown-while-unused}
spec:
  steps:
    - patch: {object: pv/pv-data, merge: {spec: {capacity: {storage: 2Gi}}}}
    - inject: {call: NodeExpandVolume, code: Internal}
    - apply: pod/a
    - sleep: 1m
    - note: a pod does not start on a block volume that could not be expanded
    - assert: {pod: a, status: ContainerCreating}
    - heal: NodeExpandVolume
    - sleep: 3m
    - note: a block volume is expanded when it is next used
    - checkpoint: expanded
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
