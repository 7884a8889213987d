# A ReadWriteOnce volume in use is resized by its controller alone.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-unknown-reason
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/131397
    volsim/fixed-by: "131408"
    volsim/message: "volume resizing failed for unknown reason"
spec:
  kubernetes: "1.32"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk, expand: controller}]
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 2m
  expect: {verdict: stuck, signature: resizes-end/finished-resize-is-error}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
