apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-that-goes-during-a-failing-call}
spec:
  steps:
    - inject: {call: NodePublishVolume, code: DeadlineExceeded, times: 8}
    - sleep: 1m
    - inject: {call: NodePublishVolume, code: DeadlineExceeded, delay: 20s}
    - wait: {call: NodePublishVolume, timeout: 5m}
    - delete: pod/a
    - sleep: 50s
    - note: an unmount does not wait out the back-off of a failed mount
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
