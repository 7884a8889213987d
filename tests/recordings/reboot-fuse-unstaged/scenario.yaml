# A node reboots under a pod with a subPath of a FUSE volume that needs no staging.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: reboot-fuse-unstaged}
spec:
  drivers: [{name: fuse.example.com, kind: fuse, stage: false}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: node/node-1
    - sleep: 10s
    - start: node/node-1
    - sleep: 60s
    - checkpoint: rebooted
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 2m}
    - sleep: 30s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: fuse.example.com, volumeHandle: vol-1}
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
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
