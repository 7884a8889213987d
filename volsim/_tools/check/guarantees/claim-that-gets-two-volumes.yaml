apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-that-gets-two-volumes}
spec:
  steps:
    - inject: {call: CreateVolume, delay: 8s, times: 1}
    - apply: pvc/data
    - sleep: 2s
    - apply: pv/pv-data
    - apply: pod/a
    - sleep: 2m
    - note: a disk is deleted if its claim has found another volume while it was being made
    - checkpoint: bound
    - inject: {call: CreateVolume, code: Internal}
    - apply: pvc/other
    - sleep: 10s
    - apply: pv/pv-other
    - sleep: 10s
    - heal: CreateVolume
    - inject: {call: DeleteVolume, code: Internal}
    - sleep: 2m
    - note: no disk is made for a claim that has found a volume
    - checkpoint: found
    - heal: DeleteVolume
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageClassName: disks
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-other}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageClassName: disks
  csi: {driver: disk.example.com, volumeHandle: vol-other}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
