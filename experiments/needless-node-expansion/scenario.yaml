# A driver says that a share needs no expansion on the node, and refuses the call if it comes.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: needless-node-expansion
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/115294
    volsim/fixed-by: "131907"
    volsim/message: "NodeExpand failed to expand the volume"
spec:
  kubernetes: "1.33"
  nodes: [{name: node-1}]
  drivers: [{name: share.example.com, kind: network, expand: unneeded}]
  steps:
    - inject: {call: NodeExpandVolume, code: Unimplemented}
    - wait: {pod: a, status: Running}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 2m
  expect: {verdict: stuck, signature: resizes-end/driver-error}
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
