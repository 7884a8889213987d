# One pod follows another on a disk. The search may let one API request fail.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: backoff-hides-attachment
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/88565
    volsim/fixed-by: "104526"
spec:
  kubernetes: "1.21"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 2s
    - apply: pod/b
  faults: {max: 1, kinds: [api-error]}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/unlisted-in-backoff}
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
