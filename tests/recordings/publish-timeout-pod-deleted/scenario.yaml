# NodePublishVolume mounts but answers DeadlineExceeded after 20 s; the pod is deleted meanwhile.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: publish-timeout-pod-deleted}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: NodePublishVolume, code: DeadlineExceeded, delay: 20s, effect: true, times: 1}
    - apply: pod/a
    - wait: {call: NodePublishVolume}
    - delete: pod/a
    - sleep: 10s
    - checkpoint: in-flight
    - sleep: 55s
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
