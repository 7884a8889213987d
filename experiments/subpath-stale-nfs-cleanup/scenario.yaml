# A subPath's folder is removed from an NFS export, which makes its handle stale. Then the pod is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-stale-nfs-cleanup
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/71584
    volsim/fixed-by: "71804"
    volsim/message: "error cleaning subPath mounts"
spec:
  kubernetes: "1.17"
  revert: [71804]
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
    - remove: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~nfs/pv-1/logs}
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/stale-handle}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: nas.example.com, path: /export}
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
        - {name: data, mountPath: /data, subPath: logs}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
