# A pod with a disk is created, and force-deleted half a minute later. The search adds up to two faults.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: publish-timeout-driver-down
spec:
  kubernetes: "1.37"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - sleep: 30s
    - delete: {object: pod/a, force: true}
  faults: {max: 2, kinds: [csi-timeout, restart-driver]}
  expect:
    verdict: ok
    explore: {verdict: leak, signature: nothing-leaks/forgotten-mount}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
