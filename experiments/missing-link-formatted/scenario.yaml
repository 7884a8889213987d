# A pod starts on a disk that has data. The search takes its device away for a time.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: missing-link-formatted
  annotations:
    volsim/upstream: https://github.com/hetznercloud/csi-driver/issues/1346
spec:
  kubernetes: "1.37"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
  faults: {max: 1, kinds: [lose-device]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-data-formatted/device-lost}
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
metadata: {name: data}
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
