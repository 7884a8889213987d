# A pod is deleted as its disk is being mounted. The search only varies delays.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: mount-in-flight-forgotten
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/pull/41556
    volsim/fixed-by: "41556"
spec:
  kubernetes: "1.17"
  revert: [41556]
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: NodeStageVolume}
    - delete: pod/a
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-detach-under-live-filesystem/mount-dropped}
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
