apiVersion: volsim/v1
kind: Scenario
metadata: {name: pr129664-share}
spec:
  kubernetes: "1.35"
  drivers: [{name: d.example.com, kind: network, attach: true, attachTime: 5s}]
  steps:
    - wait: {call: ControllerPublishVolume}
    - patch: {object: csidriver/d.example.com, merge: {spec: {attachRequired: false}}}
    - delete: pod/a
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: d.example.com}
spec: {attachRequired: true}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: d.example.com, volumeHandle: vol-1, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-1}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
