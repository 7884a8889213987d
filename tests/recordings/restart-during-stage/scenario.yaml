# The kubelet restarts during a slow NodeStageVolume.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: restart-during-stage}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: NodeStageVolume, delay: 8s, times: 1}
    - apply: pod/a
    - wait: {call: NodeStageVolume}
    - stop: kubelet/node-1
    - sleep: 15s
    - start: kubelet/node-1
    - wait: {pod: a, status: Running}
    - sleep: 25s
    - checkpoint: running
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 2m}
    - sleep: 40s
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
