apiVersion: volsim/v1
kind: Scenario
metadata: {name: three-pods-in-three-troubles}
spec:
  drivers: [{name: disk.example.com, kind: disk, lock: true}]
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - inject: {call: NodeUnpublishVolume, code: Internal, times: 7}
    - delete: pod/a
    - sleep: 40s
    - inject: {call: NodeUnpublishVolume, delay: 70s, times: 1}
    - delete: pod/b
    - sleep: 5s
    - apply: pod/c
    - sleep: 5m
    - note: a pod starts on a volume once a failing unmount and a slow one have ended
    - assert: {pod: c, status: Running}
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
