apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-that-was-removed}
spec:
  steps:
    - stop: attacher
    - apply: pod/a
    - sleep: 15s
    - delete: pv/pv-data
    - patch: {object: pv/pv-data, merge: {metadata: {finalizers: null}}}
    - sleep: 5s
    - start: attacher
    - sleep: 1m
    - note: a volume whose PersistentVolume has been removed is not attached
    - assert: {pod: a, status: ContainerCreating}
    - apply: pv/pv-data
    - sleep: 6m
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec: {accessModes: [ReadWriteOnce], volumeMode: Block, capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-data}}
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
