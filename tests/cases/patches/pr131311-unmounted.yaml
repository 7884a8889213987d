apiVersion: volsim/v1
kind: Scenario
metadata: {name: pr131311-unmounted}
spec:
  kubernetes: "1.33"
  drivers: [{name: d.example.com, kind: fuse, stage: false}]
  volumes: [{name: pv-1, files: 500000}]
  steps:
    - wait: {call: NodePublishVolume}
    - sleep: 2s
    - delete: pod/a
    - umount: {node: node-1, path: "/var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount", lazy: true}
    - stop: fuse/node-1/pv-1
  expect: {verdict: leak, signature: nothing-leaks/volume-data-lost}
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
  securityContext: {fsGroup: 1000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
