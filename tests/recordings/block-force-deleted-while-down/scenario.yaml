# The pod of a raw block volume is force-deleted while the kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: block-force-deleted-while-down}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
  - wait: {pod: a, status: Running}
  - sleep: 12s
  - stop: kubelet/node-1
  - delete: {object: pod/a, force: true}
  - sleep: 5s
  - checkpoint: down
  - start: kubelet/node-1
  - sleep: 50s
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
