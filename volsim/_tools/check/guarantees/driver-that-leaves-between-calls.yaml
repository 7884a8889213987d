apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-that-leaves-between-calls}
spec:
  steps:
    - wait: {pod: first, status: Running}
    - delay: {site: get secret, duration: 5s, times: 1}
    - apply: pod/a
    - wait: {call: ControllerPublishVolume}
    - sleep: 11s
    - stop: registrar/node-1
    - sleep: 5s
    - apply: pod/second
    - apply: pod/inline
    - sleep: 1m
    - note: nothing is mounted through a driver that is not registered
    - checkpoint: waiting
    - delete: pod/a
    - delete: pod/inline
    - sleep: 1m
    - note: a volume that was never staged is released without its driver
    - checkpoint: released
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
  csi: {driver: disk.example.com, volumeHandle: vol-data, nodeStageSecretRef: {name: keys, namespace: default}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-shared}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-shared}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: shared}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-shared}
---
apiVersion: v1
kind: Pod
metadata: {name: first}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]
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
metadata: {name: second}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]
---
apiVersion: v1
kind: Pod
metadata: {name: inline}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: disk.example.com}}]
