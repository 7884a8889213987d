# An XFS shuts down under a pod. A second pod comes, and then both are deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: xfs-shut-down}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
  - wait: {pod: a, status: Running}
  - disk: {volume: pv-1, state: shut-down}
  - apply: pod/b
  - sleep: 30s
  - checkpoint: shut-down
  - delete: pod/a
  - delete: pod/b
  - sleep: 50s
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
    volumeMounts: [{name: data, mountPath: /data}]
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
    volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
