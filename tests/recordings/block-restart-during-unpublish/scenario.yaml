# The kubelet restarts while the NodeUnpublishVolume of a raw block volume fails.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-restart-during-unpublish}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
  - wait: {pod: a, status: Running}
  - inject: {call: NodeUnpublishVolume, code: Internal}
  - delete: pod/a
  - sleep: 20s
  - checkpoint: failing
  - stop: kubelet/node-1
  - heal: NodeUnpublishVolume
  - start: kubelet/node-1
  - sleep: 60s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 320Mi}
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
  resources: {requests: {storage: 320Mi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeDevices: [{name: data, devicePath: /dev/xvda}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
