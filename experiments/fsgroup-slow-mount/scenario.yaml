# A pod with an fsGroup uses a disk of a million files, which that group owns already.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fsgroup-slow-mount
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/69699
    volsim/fixed-by: "88488"
spec:
  kubernetes: "1.18"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  volumes: [{name: pv-1, files: 1000000, group: 2000}]
  deadline: 2m
  steps:
    - wait: {pod: a, status: Running, timeout: 10m}
  expect: {verdict: slow, signature: pods-meet-deadline/fs-group}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1, fsType: ext4}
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
  securityContext: {fsGroup: 2000, fsGroupChangePolicy: OnRootMismatch}
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
