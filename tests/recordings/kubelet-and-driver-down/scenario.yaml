# The kubelet returns before its driver does, to a pod that was force-deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: kubelet-and-driver-down}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: kubelet/node-1
    - stop: driver/node-1
    - delete: {object: pod/a, force: true}
    - sleep: 5s
    - start: kubelet/node-1
    - sleep: 40s
    - checkpoint: no-driver
    - start: driver/node-1
    - sleep: 120s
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
