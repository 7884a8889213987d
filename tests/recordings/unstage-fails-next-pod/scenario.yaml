# NodeUnstageVolume unmounts but reports a timeout, and the next pod arrives before a retry
# succeeds.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: unstage-fails-next-pod}
spec:
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnstageVolume, code: DeadlineExceeded, effect: true}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 10s
    - apply: pod/b
    - sleep: 40s
    - checkpoint: next-pod
    - heal: NodeUnstageVolume
    - delete: pod/b
    - sleep: 40s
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
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
