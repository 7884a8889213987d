apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-changes-under-a-pod}
spec:
  steps:
    - sleep: 2s
    - patch: {object: csidriver/disk.example.com, merge: {spec: {podInfoOnMount: true}}}
    - wait: {pod: a, status: Running}
    - stop: kubelet/node-1
    - delete: csidriver/disk.example.com
    - apply: {object: csidriver/disk.example.com, merge: {spec: {attachRequired: false}}}
    - start: kubelet/node-1
    - sleep: 10m
    - note: a restarted kubelet keeps a disk whose CSIDriver no longer asks for attaching
    - checkpoint: running
    - assert: {pod: a, canUse: /data}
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
