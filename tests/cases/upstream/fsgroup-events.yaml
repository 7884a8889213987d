apiVersion: volsim/v1
kind: Scenario
metadata: {name: fsgroup-events}
spec:
  kubernetes: "1.34"
  drivers: [{name: disk.example.com, kind: disk}]
  nodes: [{name: node-1}]
  volumes: [{name: pv-1, files: 1000000}]
  deadline: 2m
  steps:
    - wait: {pod: a, status: Running, timeout: 10m}
    - assert: {event: is taking longer than expected}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
spec:
  accessModes: [ReadWriteOnce]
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
