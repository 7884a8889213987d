# Two pods, one of them unscheduled, need a claim that is only created later. It is deleted while
# they use it.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-comes-late}
spec:
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - sleep: 25s
    - checkpoint: waiting
    - apply: pvc/data
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - delete: pvc/data
    - sleep: 5s
    - checkpoint: running
    - delete: pod/a
    - delete: pod/b
    - sleep: 30s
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
