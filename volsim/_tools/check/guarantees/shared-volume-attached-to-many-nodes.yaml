apiVersion: volsim/v1
kind: Scenario
metadata: {name: shared-volume-attached-to-many-nodes}
spec:
  nodes: [{name: node-1}, {name: node-2}, {name: node-3}, {name: node-4}, {name: node-5}, {name: node-6}]
  drivers: [{name: attached.example.com, kind: network, attach: true}]
  steps:
    - inject: {call: ControllerPublishVolume, delay: 12s}
    - sleep: 50s
    - note: a shared volume is attached to all of its nodes at once
    - checkpoint: running
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: attached.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
