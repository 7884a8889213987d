apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-of-a-mount-that-recovers}
spec:
  drivers: [{name: s3.csi.aws.com}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: fuse/node-1/pv-data
    - sleep: 3m
    - kill: {pod: a}
    - sleep: 3m
    - note: a dead subPath is bound again once its volume has recovered
    - assert: {pod: a, canUse: /data}
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: s3.csi.aws.com, volumeHandle: vol-data}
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
