# A PV whose claimRef names the claim, but which is smaller than the request. FindMatchingVolume checks capacity
# before claimRef, so the claim stays Pending.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: prebound-too-small}
spec:
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: default, name: data-1}
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
