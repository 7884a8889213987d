apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-that-names-anothers-volume}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - apply: pvc/other
    - apply: pod/b
    - sleep: 3m
    - note: a pod does not get a volume to which its claim is not bound
    - assert: {pod: b, status: ContainerCreating}
    - delete: pod/a
    - delete: pod/b
    - delete: pvc/other
    - apply: pvc/large
    - apply: pod/c
    - sleep: 1m
    - note: a claim is not bound to the volume that it names if that is too small
    - assert: {pod: c, status: ContainerCreating}
    - delete: pod/c
    - delete: pvc/large
    - patch: {object: pv/pv-data, merge: {spec: {claimRef: {name: other, uid: null}}}}
    - sleep: 1m
    - note: a claim whose volume has been given to another is Lost, and does not take it back
    - checkpoint: lost
    - delete: pvc/data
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
kind: PersistentVolumeClaim
metadata: {name: other}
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-small}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-small}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: large}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, volumeName: pv-small}
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: large}}]
