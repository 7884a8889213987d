# The device of an XFS with a subPath goes, and comes back. The pod is then replaced.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: xfs-device-lost}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
  - wait: {pod: a, status: Running}
  - stop: device/node-1/pv-1
  - sleep: 70s
  - start: device/node-1/pv-1
  - checkpoint: lost
  - delete: pod/a
  - sleep: 40s
  - checkpoint: gone
  - apply: pod/b
  - wait: {pod: b, status: Running}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 320Mi}
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  csi: {driver: disk.example.com, volumeHandle: vol-1, fsType: xfs}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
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
    volumeMounts: [{name: data, mountPath: /data, subPath: sub}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts: [{name: data, mountPath: /data, subPath: sub}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
