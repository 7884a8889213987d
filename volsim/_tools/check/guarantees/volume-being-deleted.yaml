apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-being-deleted}
spec:
  steps:
    - delete: pv/pv-data
    - apply: pod/a
    - sleep: 3m
    - note: a volume that is being deleted is not attached
    - assert: {pod: a, status: ContainerCreating}
    - delete: pod/a
    - delete: pvc/data
    - sleep: 1m
    - inject: {call: ControllerUnpublishVolume, code: Internal}
    - delete: pod/b
    - delete: pvc/other
    - delete: pv/pv-other
    - sleep: 2m
    - note: a volume that is being deleted stays until it is detached
    - checkpoint: detaching
    - heal: ControllerUnpublishVolume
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
kind: PersistentVolume
metadata: {name: pv-other}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-other}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-other}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
