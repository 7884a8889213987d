# A claim in use is deleted, and the kubelet restarts before the pod goes.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-deleted-restart}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - delete: persistentvolumeclaim/data
    - sleep: 5s
    - restart: kubelet/node-1
    - sleep: 45s
    - checkpoint: restarted
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 2m}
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
