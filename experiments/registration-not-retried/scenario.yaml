# NodeGetInfo fails once as a kubelet starts, and the driver's registrar does not exit.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: registration-not-retried
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/133725
    volsim/fixed-by: "133335"
    volsim/message: "plugin registration failed"
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk, registersOnce: true}]
  steps:
    - inject: {call: NodeGetInfo, code: Internal, times: 1}
    - restart: kubelet/node-1
    - sleep: 10s
    - apply: pod/a
    - wait: {pod: a, status: Running}
  expect: {verdict: stuck, signature: pods-start/socket-tried-once}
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
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-1}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
