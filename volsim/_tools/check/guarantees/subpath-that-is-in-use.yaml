apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-that-is-in-use}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-data/app/0}
    - kill: {pod: a}
    - sleep: 30s
    - note: a container restarts on its subPath though a process holds that open
    - assert: {pod: a, canUse: /data}
    - delete: pod/a
    - sleep: 1m
    - close: backup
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
