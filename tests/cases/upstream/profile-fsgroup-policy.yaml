apiVersion: volsim/v1
kind: Scenario
metadata: {name: profile-fsgroup-policy}
spec:
  nodes: [{name: node-1}]
  volumes: [{name: pv-1, files: 1000000}]
  deadline: 2m
  steps:
    - wait: {pod: a, status: Running, timeout: 10m}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: nfs.csi.k8s.io, volumeHandle: vol-1, volumeAttributes: {server: nas, share: /x}}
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
  securityContext: {fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
