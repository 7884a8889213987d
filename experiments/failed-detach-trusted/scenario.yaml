# One pod follows another on a disk whose detach keeps timing out for a while. The search may
# restart the controller manager.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: failed-detach-trusted
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/120571
    volsim/fixed-by: "120595"
    volsim/message: "volume attachment is being deleted"
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: ControllerUnpublishVolume, code: DeadlineExceeded}
    - delete: pod/a
    - sleep: 1m
    - apply: pod/b
    - sleep: 30s
    - heal: ControllerUnpublishVolume
  faults: {max: 1, kinds: [restart-controller]}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/detach-trusted}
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
