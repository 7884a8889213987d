# A pod with a staged disk is deleted. The search may restart the kubelet.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: restart-forgets-staging
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/121937
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
  faults: {max: 1, kinds: [restart-kubelet]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-detach-under-live-filesystem/staging-not-found}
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
