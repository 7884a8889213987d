apiVersion: volsim/v1
kind: Scenario
metadata: {name: nodes-that-lose-power}
spec:
  nodes: [{name: node-1}, {name: node-2}, {name: node-3}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: node/node-1
    - sleep: 1m
    - delete: {object: pod/a, force: true}
    - apply: pod/b
    - sleep: 10m
    - note: a disk is detached by force from a dead node, six minutes after its pod has gone
    - assert: {pod: b, status: Running}
    - stop: node/node-2
    - sleep: 1m
    - delete: {object: pod/b, force: true}
    - apply: pod/c
    - sleep: 30s
    - taint: {node: node-2, key: node.kubernetes.io/out-of-service, effect: NoExecute}
    - sleep: 3m
    - note: a disk is detached at once from a node that is marked out of service
    - assert: {pod: c, status: Running}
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
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-3
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
