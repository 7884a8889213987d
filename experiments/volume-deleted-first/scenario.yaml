# A provisioned volume is deleted while it is Bound. Its pod and its claim follow.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: volume-deleted-first
  annotations:
    volsim/upstream: https://github.com/kubernetes-csi/external-provisioner/issues/546
    volsim/fixed-by: "124842"
spec:
  kubernetes: "1.29"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pv/pvc-data
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 30s
    - delete: pvc/data
  expect: {verdict: leak, signature: no-disk-outlives-volume/deleted-before-its-disk}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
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
