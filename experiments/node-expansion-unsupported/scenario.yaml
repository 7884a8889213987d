# A volume in use is resized, and its driver has no NodeExpandVolume.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: node-expansion-unsupported
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/117871
    volsim/fixed-by: "123055"
    volsim/message: "to not support node expansion"
spec:
  kubernetes: "1.25"
  nodes: [{name: node-1}]
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 2m
  expect: {verdict: stuck, signature: resizes-end/no-node-expand-call}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: share.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: fast
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
