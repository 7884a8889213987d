apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-that-needs-its-staging-path}
spec:
  drivers: [{name: disk.example.com, kind: disk, makesStagingPath: false}]
  steps:
    - sleep: 1m
    - note: the kubelet makes the staging path, as the CSI specification says
    - assert: {pod: a, status: Running}
    - delete: pod/a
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
