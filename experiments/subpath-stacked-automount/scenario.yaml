# A subPath names a filesystem that is nested in an NFS export. The pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-stacked-automount
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/110818
    volsim/fixed-by: "110973"
    volsim/message: "Failed to unmount path"
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}]
  volumes: [{name: pv-1, automounts: [projects]}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/automount-stacked}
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
        - {name: data, mountPath: /data, subPath: projects}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
