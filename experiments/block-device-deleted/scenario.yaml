# A raw block volume's device goes from the node, and then its pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: block-device-deleted
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/109132
    volsim/fixed-by: "115210"
    volsim/message: failed to unmount linkPath
spec:
  kubernetes: "1.26"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: device/node-1/pv-1
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/loop-device-missed}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/xvda}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
