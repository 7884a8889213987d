# A FUSE daemon restarts and is bound again while the kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: fuse-rebind-kubelet-restart}
spec:
  drivers: [{name: fuse.example.com, kind: fuse, recover: rebind}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: kubelet/node-1
    - restart: fuse/node-1/pv-1
    - sleep: 5s
    - start: kubelet/node-1
    - sleep: 40s
    - checkpoint: rebound
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 90s}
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
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
