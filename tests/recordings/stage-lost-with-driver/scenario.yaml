# The driver dies during a slow NodeStageVolume, and the pod is deleted before it returns.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: stage-lost-with-driver}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: NodeStageVolume, delay: 20s, times: 1}
    - apply: pod/a
    - wait: {call: NodeStageVolume}
    - sleep: 3s
    - stop: driver/node-1
    - sleep: 5s
    - delete: pod/a
    - sleep: 45s
    - checkpoint: driver-down
    - start: driver/node-1
    - sleep: 100s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
