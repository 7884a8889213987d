apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-begins-to-attach}
spec:
  steps:
    - delete: csidriver/disk.example.com
    - apply: {object: csidriver/disk.example.com, merge: {spec: {attachRequired: false}}}
    - apply: pod/a
    - sleep: 90s
    - delete: csidriver/disk.example.com
    - apply: {object: csidriver/disk.example.com, merge: {spec: {attachRequired: true}}}
    - sleep: 8m
    - note: a waiting pod starts once its CSIDriver says that disks must be attached
    - assert: {pod: a, status: Running}
    - restart: kubelet/node-1
    - sleep: 1m
    - delete: pod/a
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: true}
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
