# A pod is deleted while its node is cut off from the API server; then the link returns.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: partition-graceful-delete}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: network/node-1
    - delete: pod/a
    - sleep: 90s
    - checkpoint: cut-off
    - start: network/node-1
    - wait: {pod: a, status: Gone, timeout: 3m}
    - sleep: 45s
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
