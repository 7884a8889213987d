# The node plugin is down while one pod is deleted and another starts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-down}
spec:
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: driver/node-1
    - delete: pod/a
    - apply: pod/b
    - sleep: 25s
    - checkpoint: down
    - start: driver/node-1
    - wait: {pod: b, status: Running}
    - wait: {pod: a, status: Gone}
    - sleep: 5s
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
