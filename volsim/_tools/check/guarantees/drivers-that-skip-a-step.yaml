apiVersion: volsim/v1
kind: Scenario
metadata: {name: drivers-that-skip-a-step}
spec:
  drivers:
    - {name: unstaged.example.com, kind: disk, stage: false}
    - {name: unattached.example.com, kind: disk, attach: false}
  steps:
    - sleep: 1m
    - restart: kubelet/node-1
    - sleep: 1m
    - note: filesystems and raw devices come from drivers that do not stage, or do not attach
    - checkpoint: running
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
    - sleep: 1m
    - note: such volumes are released
    - checkpoint: gone
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-a}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: unstaged.example.com, volumeHandle: vol-a}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-b}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: unstaged.example.com, volumeHandle: vol-b}
  volumeMode: Block
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: b}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-b, volumeMode: Block}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-c}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: unattached.example.com, volumeHandle: vol-c}
  volumeMode: Block
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: c}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-c, volumeMode: Block}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: b}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]
