# A disk that cannot be unmounted leaves volumesAttached in a detach that fails. Then the kubelet
# restarts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: unlisted-then-restart}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, cwd: true, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount}
    - inject: {call: ControllerUnpublishVolume, code: Internal}
    - delete: pod/a
    - sleep: 10s
    - taint: {node: node-1, key: node.kubernetes.io/out-of-service, effect: NoExecute}
    - sleep: 35s
    - checkpoint: unlisted
    - restart: kubelet/node-1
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
