apiVersion: volsim/v1
kind: Scenario
metadata: {name: pr126961-reattached}
spec:
  kubernetes: "1.31"
  drivers: [{name: d.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: node/node-1
    - stop: attacher
    - patch: {object: volumeattachment/pv-1, merge: {metadata: {finalizers: []}}}
    - delete: volumeattachment/pv-1
    - start: node/node-1
    - sleep: 2m
    - start: attacher
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: d.example.com, volumeHandle: vol-1, fsType: ext4}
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
