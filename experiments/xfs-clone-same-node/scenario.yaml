# A claim is cloned from one with XFS, and both are used on one node. The driver adds no `nouuid`.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: xfs-clone-same-node
  annotations:
    volsim/upstream: https://github.com/container-storage-interface/spec/issues/482
    volsim/message: wrong fs type
spec:
  kubernetes: "1.37"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk, nouuid: false}]
  steps:
    - wait: {pod: a, status: Running}
    - apply: pvc/copy
    - apply: pod/b
  expect: {verdict: stuck, signature: pods-start/duplicate-uuid}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: xfs}
provisioner: disk.example.com
parameters: {csi.storage.k8s.io/fstype: xfs}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: xfs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec:
  storageClassName: xfs
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: data}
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
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: copy}}]
