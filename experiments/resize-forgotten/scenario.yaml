# A claim is deleted while its filesystem waits to be grown, and its volume is bound again.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-forgotten
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/88683
    volsim/fixed-by: PRE_RESIZE_CAPACITY_KEPT
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  deferred: [pod/a]
  steps:
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 5s
    - delete: pvc/data
    - sleep: 5s
    - patch: {object: pv/pv-1, merge: {spec: {claimRef: null}}}
    - apply: pvc/data
    - apply: pod/a
    - wait: {pod: a, status: Running}
  expect: {verdict: stuck, signature: resizes-end/pending-resize-lost}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: fast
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
