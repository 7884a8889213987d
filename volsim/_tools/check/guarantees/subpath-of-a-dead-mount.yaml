apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-of-a-dead-mount}
spec:
  drivers: [{name: fuse.example.com, kind: fuse}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: fuse/node-1/pv-data
    - kill: {pod: a}
    - sleep: 1m
    - delete: pod/a
    - sleep: 3m
    - note: a pod whose mount is dead can go
    - checkpoint: gone
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: fuse.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
