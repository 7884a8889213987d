# A pod is deleted as its volume is being published. The search only varies delays.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: orphan-sweep-eats-vol-data
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/101911
    volsim/fixed-by: "102576"
    volsim/message: "UnmountVolume.NewUnmounter failed"
spec:
  kubernetes: "1.21"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: NodePublishVolume}
    - delete: pod/a
  expect:
    verdict: ok
    explore: {verdict: leak, signature: nothing-leaks/volume-data-lost}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
