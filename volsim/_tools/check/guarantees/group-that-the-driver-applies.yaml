apiVersion: volsim/v1
kind: Scenario
metadata: {name: group-that-the-driver-applies}
spec:
  volumes: [{name: pv-data, owner: 0, group: 0, mode: "755", files: 200000}]
  steps:
    - note: a driver that applies fsGroup itself is told the group, and the kubelet walks no files
    - wait: {pod: a, status: Running}
    - write: {pod: a, path: /data/file, text: x}
    - assert: {pod: a, canUse: /data/file}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: smb.csi.k8s.io}
spec: {attachRequired: false, fsGroupPolicy: File}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: smb.csi.k8s.io, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
