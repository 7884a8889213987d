# A node is scaled away after the scheduler has selected it for a claim, and before the volume is
# made.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: selected-node-deleted
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/100485
    volsim/fixed-by: MISSING_NODE_UNSELECTED
    volsim/message: "failed to get target node"
spec:
  kubernetes: "1.25"
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - stop: provisioner
    - apply: pod/a
    - sleep: 5s
    - stop: node/node-1
    - delete: node/node-1
    - start: provisioner
    - wait: {pod: a, status: Running}
  expect: {verdict: stuck, signature: pods-start/selected-node-gone}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
