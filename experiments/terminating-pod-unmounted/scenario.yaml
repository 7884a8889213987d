# A pod that is slow to stop is deleted. The search may restart the kubelet.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: terminating-pod-unmounted
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/113979
    volsim/fixed-by: "114326"
spec:
  kubernetes: "1.25"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
  faults: {max: 1, kinds: [restart-kubelet]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-volume-taken-from-container/restart-while-stopping}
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
  terminationGracePeriodSeconds: 120
  containers:
    - name: app
      image: busybox
      command: [sleep, "86400"]
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
