# The pod's mount is removed on the host; then the container restarts and the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: unmounted-behind-kubelet}
spec:
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - wait: {pod: a, status: Running}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount}
    - kill: {pod: a}
    - sleep: 10s
    - open: {as: writer, pod: a, path: /data/log}
    - checkpoint: restarted
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 45s}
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
