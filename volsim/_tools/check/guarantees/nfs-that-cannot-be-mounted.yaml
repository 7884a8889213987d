apiVersion: volsim/v1
kind: Scenario
metadata: {name: nfs-that-cannot-be-mounted}
spec:
  nodes: [{name: node-1, missingMountHelpers: [nfs]}]
  steps:
    - sleep: 1m
    - note: an NFS volume needs its mount helper, and a server that exports it
    - assert: {pod: a, status: ContainerCreating}
    - stop: export/pv-data
    - install: {helper: nfs, node: node-1}
    - sleep: 3m
    - assert: {pod: a, status: ContainerCreating}
    - start: export/pv-data
    - sleep: 3m
    - note: a pod starts once its NFS volume can be mounted
    - assert: {pod: a, status: Running}
    - stop: export/pv-data
    - delete: pod/a
    - sleep: 1m
    - note: a stale NFS mount is unmounted
    - checkpoint: gone
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  nfs: {server: nas, path: /data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
