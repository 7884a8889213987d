# A filesystem's server stops answering, and a pod that uses it is deleted. The driver locks each
# volume.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: driver-lock-never-released
  annotations:
    volsim/upstream: https://github.com/kubernetes-sigs/aws-fsx-csi-driver/issues/495
    volsim/message: "code = Aborted"
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: fs.example.com, kind: network, stage: false, lock: true}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: storage/pv-1
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/hung-storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: fs.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteMany]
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
