# A pod with a subPath of a folder on the node's root filesystem is force-deleted while its kubelet
# is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: orphan-sweep-wipes-subpath
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/72257
    volsim/fixed-by: "72291"
spec:
  kubernetes: "1.17"
  revert: [72291]
  nodes: [{name: node-1, directories: [/srv/data]}]
  steps:
    - wait: {pod: a, status: Running}
    - mkdir: {node: node-1, path: /srv/data/db/tables}
    - stop: kubelet/node-1
    - delete: {object: pod/a, force: true}
    - start: kubelet/node-1
  expect: {verdict: unsafe, signature: no-data-deleted/submount}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /srv/data}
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
        - {name: data, mountPath: /data, subPath: db}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
