# A pod is deleted just as its disk is being staged. The search may let one CSI call time out.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stage-timeout-forgotten
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/82190
    volsim/fixed-by: "82492"
spec:
  kubernetes: "1.17"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: NodeStageVolume}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 30s
  faults: {max: 1, kinds: [csi-timeout]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-detach-under-live-filesystem/forgotten-mount}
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
