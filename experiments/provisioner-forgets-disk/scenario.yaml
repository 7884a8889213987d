# A claim is deleted soon after its CreateVolume has begun. The provisioner may restart.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: provisioner-forgets-disk
  annotations:
    volsim/upstream: https://github.com/kubernetes-csi/external-provisioner/issues/486
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  faults: {max: 1, kinds: [restart-provisioner]}
  steps:
    - apply: pvc/data
    - wait: {call: CreateVolume}
    - delete: pvc/data
    - delete: pod/a
  expect:
    verdict: ok
    explore: {verdict: leak, signature: no-disk-outlives-volume/creation-forgotten}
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
  containers: [{name: app, image: busybox}]
