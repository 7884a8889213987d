# A pod is deleted as its disk is being attached, and another needs the disk on a second node. The
# search may restart the controller manager.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: dangling-attach-after-restart
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/94912
    volsim/fixed-by: "96617"
spec:
  kubernetes: "1.18"
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: ControllerPublishVolume}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - apply: pod/b
  faults: {max: 1, kinds: [restart-controller]}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/attachment-forgotten}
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
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
