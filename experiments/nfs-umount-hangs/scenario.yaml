# An NFS server goes away, and a pod that uses it is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: nfs-umount-hangs
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/72048
    volsim/fixed-by: "96844"
    volsim/message: "kubernetes.io/nfs/"
spec:
  kubernetes: "1.20"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: storage/pv-1
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/hung-storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: nas.example.com, path: /export}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
