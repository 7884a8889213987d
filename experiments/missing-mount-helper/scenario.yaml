# An in-tree GlusterFS volume, on a node without mount.glusterfs.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: missing-mount-helper}
spec:
  kubernetes: "1.2"
  nodes: [{name: node-1, missingMountHelpers: [glusterfs]}]
  steps:
    - apply: pvc/data
    - apply: pod/a
    - wait: {pod: a, status: Running, timeout: 1m}
  expect: {verdict: stuck, signature: pods-start/no-mount-program}
---
apiVersion: v1
kind: Endpoints
metadata: {name: gluster}
subsets: [{addresses: [{ip: 192.0.2.10}], ports: [{port: 1}]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  glusterfs: {endpoints: gluster, path: testvol}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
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
