apiVersion: volsim/v1
kind: Scenario
metadata: {name: staging-data-that-is-damaged}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - write: {node: node-1, path: &file /var/lib/kubelet/plugins/kubernetes.io/csi/disk.example.com/0d6eb03cc557f6aeed1357a47c82a65e5d180f06b125da5526ec9652be90ca2b/vol_data.json, text: ""}
    - delete: pod/a
    - sleep: 1m
    - note: a disk is not detached while it is staged, though its vol_data.json cannot be read
    - checkpoint: empty
    - remove: {node: node-1, path: *file}
    - mkdir: {node: node-1, path: *file}
    - sleep: 3m
    - checkpoint: unreadable
    - remove: {node: node-1, path: *file}
    - apply: pod/a
    - wait: {pod: a, status: Running, timeout: 5m}
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
