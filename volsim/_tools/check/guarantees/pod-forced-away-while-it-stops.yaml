apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-forced-away-while-it-stops}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - sleep: 2s
    - delete: {object: pod/a, force: true}
    - sleep: 3m
    - note: a pod that is force-deleted while it stops gives up its volume in the end
    - checkpoint: gone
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
  terminationGracePeriodSeconds: 90
  containers: [{name: app, image: busybox, command: [sleep, inf], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
