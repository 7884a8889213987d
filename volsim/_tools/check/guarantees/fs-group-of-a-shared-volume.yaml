apiVersion: volsim/v1
kind: Scenario
metadata: {name: fs-group-of-a-shared-volume}
spec:
  drivers: [{name: net.example.com, kind: network}]
  volumes: [{name: pv-data, mode: "755", files: 1000000}]
  steps:
    - sleep: 1m
    - note: by default, fsGroup is not applied to a volume for many nodes
    - assert: {pod: a, status: Running}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: net.example.com, volumeHandle: vol-data, fsType: ext4}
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
  securityContext: {fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
