# A process on the host works in a pod's volume, and the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: force-detach-healthy-node
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/106710
    volsim/fixed-by: "110721"
    volsim/message: "force detaching"
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: shell, node: node-1, cwd: true, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount}
    - delete: pod/a
    - sleep: 8m
    - close: shell
  expect: {verdict: unsafe, signature: no-detach-under-live-filesystem/forced-over-open-file}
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
