# One pod follows another on a disk, just as the disk is being detached.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stale-node-hides-attachment
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/122413
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - wait: {call: ControllerUnpublishVolume}
    - apply: pod/b
  faults: {max: 0}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/listed-only-in-cache}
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
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
