# An XFS disk is detached under its mount, and the pod's next write fails.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: xfs-detached}
spec:
  kubernetes: "1.24"
  drivers: [{name: disk.example, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - write: {pod: a, path: /data/before, text: kept}
    - detach: {volume: pv-1, node: node-1}
    - write: {pod: a, path: /data/after, text: lost}
    - checkpoint: detached
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example, volumeHandle: vol-1, fsType: xfs}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-1}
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
