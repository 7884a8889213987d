apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-that-goes-during-a-long-back-off}
spec:
  steps:
    - inject: {call: NodePublishVolume, code: Unavailable, delay: 20s}
    - sleep: 5m
    - wait: {call: NodePublishVolume, timeout: 3m}
    - delete: pod/a
    - sleep: 1m
    - note: an unmount does not wait for the back-off of the mount that failed
    - checkpoint: unmounted
    - heal: NodePublishVolume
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
