apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-that-leaves}
spec:
  steps:
    - wait: {pod: first, status: Running}
    - stop: registrar/node-1
    - sleep: 15s
    - apply: pod/second
    - apply: pod/inline
    - sleep: 1m
    - note: nothing is published through a driver that is no longer registered
    - assert: {pod: second, status: ContainerCreating}
    - assert: {pod: inline, status: ContainerCreating}
    - delete: pod/inline
    - sleep: 1m
    - note: a pod for which that driver was never called goes without it
    - checkpoint: gone
    - start: registrar/node-1
    - sleep: 3m
    - delete: pod/first
    - delete: pod/second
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
metadata: {name: first}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: second}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: inline}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: disk.example.com}}]
