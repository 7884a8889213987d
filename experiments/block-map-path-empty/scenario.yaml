# A node with a raw block volume reboots. Its pod is deleted before the node plugin is back.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: block-map-path-empty
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/119608
    volsim/fixed-by: "122211"
    volsim/message: mapPath is empty
spec:
  kubernetes: "1.27"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: node/node-1
    - stop: driver/node-1
    - sleep: 30s
    - delete: pod/a
    - sleep: 3m
    - start: driver/node-1
  expect: {verdict: stuck, signature: pods-terminate/map-path-forgotten}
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
