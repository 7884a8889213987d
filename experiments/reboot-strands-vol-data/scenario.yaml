# A node is off for so long that its pod is evicted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-strands-vol-data
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/105536
    volsim/fixed-by: "116134"
    volsim/message: "not a directory"
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: node/node-1
    - sleep: 10m
    - start: node/node-1
  expect: {verdict: leak, signature: nothing-leaks/not-reconstructed}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
