# ControllerPublishVolume takes longer than the attacher waits, and the pod is deleted meanwhile.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: attach-slow-pod-deleted}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: ControllerPublishVolume, delay: 40s, times: 1}
    - apply: pod/a
    - wait: {call: ControllerPublishVolume}
    - sleep: 3s
    - delete: pod/a
    - sleep: 75s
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
