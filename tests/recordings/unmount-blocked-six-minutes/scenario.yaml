# A host process keeps a file open in a disk for longer than the controller waits for an unmount.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: unmount-blocked-six-minutes}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount/log}
    - delete: pod/a
    - sleep: 5m
    - checkpoint: before
    - sleep: 100s
    - checkpoint: after
    - close: backup
    - wait: {pod: a, status: Gone, timeout: 3m}
    - sleep: 30s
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
