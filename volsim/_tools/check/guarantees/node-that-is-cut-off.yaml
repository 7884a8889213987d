apiVersion: volsim/v1
kind: Scenario
metadata: {name: node-that-is-cut-off}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - stop: network/node-1
    - sleep: 10s
    - kill: {pod: a}
    - sleep: 30s
    - note: a container restarts while its node cannot reach the API server
    - assert: {pod: a, canUse: /data}
    - start: network/node-1
    - sleep: 2m
    - delete: pod/a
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
