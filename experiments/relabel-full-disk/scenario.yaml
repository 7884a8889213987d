# On a node with SELinux, a pod starts on a disk that is full.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: relabel-full-disk
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/73688
    volsim/message: no space left on device
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1, selinux: true}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - disk: {volume: pv-1, state: full}
    - apply: pod/a
  expect: {verdict: stuck, signature: pods-start/disk-full}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {seLinuxOptions: {level: "s0:c1,c2"}}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
