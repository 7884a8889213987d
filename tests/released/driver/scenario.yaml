# A pod with a disk starts and is deleted. `explore` varies the order, and adds the faults below.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: "mine.example.com"}
spec:
  kubernetes: "1.37"
  nodes: [{name: node-1}]
  drivers:
    - {name: "mine.example.com", kind: disk}  # or network, or fuse
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
  faults: {max: 1, kinds: [csi-error, csi-timeout]}
  expect: {verdict: ok}  # once it shows a bug, name its verdict and its signature here
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: "mine.example.com", volumeHandle: vol-1}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
