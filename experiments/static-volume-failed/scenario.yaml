# A static CSI volume has the reclaim policy Delete. Its claim goes while it is still attached.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: static-volume-failed
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/121799
    volsim/fixed-by: "125767"
    volsim/message: "no deletable volume plugin matched"
spec:
  kubernetes: "1.29"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pvc/data
    - delete: pod/a
  expect: {verdict: leak, signature: volumes-are-reclaimed/failed-before-reclaim}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
  persistentVolumeReclaimPolicy: Delete
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
