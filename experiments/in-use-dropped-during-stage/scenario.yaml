# A pod is deleted as its disk is being staged. The search only varies delays.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: in-use-dropped-during-stage
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/70319
    volsim/fixed-by: "71145"
spec:
  kubernetes: "1.17"
  revert: [71145]
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk, stageTime: 2s}]
  steps:
    - wait: {call: NodeStageVolume}
    - delete: pod/a
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-detach-under-live-filesystem/unreported-while-staging}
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
