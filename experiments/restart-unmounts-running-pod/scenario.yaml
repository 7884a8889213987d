# The kubelet restarts under a running pod. The search may let one API request fail.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: restart-unmounts-running-pod
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/120150
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: kubelet/node-1
  faults: {max: 1, kinds: [api-error]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-volume-taken-from-container/api-error}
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
