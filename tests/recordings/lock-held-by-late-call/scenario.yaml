# A driver with a per-volume lock is still unpublishing when the kubelet tries again.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: lock-held-by-late-call}
spec:
  drivers: [{name: share.example.com, kind: network, lock: true}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnpublishVolume, delay: 145s, times: 1}
    - delete: pod/a
    - sleep: 130s
    - checkpoint: locked
    - wait: {pod: a, status: Gone}
    - sleep: 10s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: share.example.com, volumeHandle: vol-1}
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
