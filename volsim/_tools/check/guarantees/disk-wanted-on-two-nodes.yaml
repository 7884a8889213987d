apiVersion: volsim/v1
kind: Scenario
metadata: {name: disk-wanted-on-two-nodes}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - wait: {pod: a, status: Running}
    - apply: pod/b
    - sleep: 1m
    - note: a pod does not start on a ReadWriteOnce disk that another node has
    - assert: {pod: b, status: ContainerCreating}
    - delete: pod/a
    - wait: {pod: b, status: Running, timeout: 10m}
    - delete: pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
