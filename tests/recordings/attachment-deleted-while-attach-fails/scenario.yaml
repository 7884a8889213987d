apiVersion: volsim/v1
kind: Scenario
metadata:
  name: attachment-deleted-while-attach-fails
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: ControllerPublishVolume
      code: Internal
  - apply: pod/a
  - sleep: 20s
  - checkpoint: failing
  - delete: volumeattachment/pv-x
  - sleep: 5s
  - heal: ControllerPublishVolume
  - sleep: 45s
  - checkpoint: healed
  - delete: pod/a
  - sleep: 28s
  - sleep: 12s
  deferred:
  - pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
