# A pod with a raw block volume runs, and is deleted. The search adds up to two faults.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: block-restart-leak
spec:
  kubernetes: "1.37"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
  faults: {max: 2, kinds: [csi-error, restart-kubelet]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: csi-order/step-forgotten}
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
