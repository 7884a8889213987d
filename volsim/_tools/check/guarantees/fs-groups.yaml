apiVersion: volsim/v1
kind: Scenario
metadata: {name: fs-groups}
spec:
  drivers:
    - {name: disk.example.com, kind: disk}
    - {name: file.example.com, kind: network}
    - {name: none.example.com, kind: disk}
  volumes:
    - {name: pv-a, mode: "755"}
    - {name: pv-b, mode: "755"}
    - {name: pv-c, mode: "755"}
    - {name: pv-d, mode: "755"}
    - {name: pv-e, mode: "755"}
    - {name: pv-f, mode: "755"}
  steps:
    - sleep: 2m
    - write: {pod: a, path: /data/file, text: written}
    - write: {pod: b, path: /data/file, text: written}
    - note: fsGroup is applied where a driver's policy and the volume call for it
    - checkpoint: running
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: file.example.com}
spec: {attachRequired: false, fsGroupPolicy: File}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: none.example.com}
spec: {fsGroupPolicy: None}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-a}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-a, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-b}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: file.example.com, volumeHandle: vol-b}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: b}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-b}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-c}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: none.example.com, volumeHandle: vol-c, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: c}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-c}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-d}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-d}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: d}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-d}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-e}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-e, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: e}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-e}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-f}
spec:
  accessModes: [ReadWriteOncePod]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-f, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: f}
spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, volumeName: pv-f}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: b}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: d}}]
---
apiVersion: v1
kind: Pod
metadata: {name: e}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: e, readOnly: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: f}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: f}}]
