apiVersion: volsim/v1
kind: Scenario
metadata: {name: nfs-driver-lock}
spec:
  nodes: [{name: node-1}]
  deadline: 5m
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnpublishVolume, delay: 30m, times: 1}
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 10m}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: nfs.csi.k8s.io, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
