# A node reboots in the middle of a slow stage, and the pod is deleted once it runs.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-during-slow-stage
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: NodeStageVolume
      delay: 30s
      times: 1
  - apply: pod/a
  - wait:
      call: NodeStageVolume
  - sleep: 5s
  - restart: node/node-1
  - sleep: 40s
  - checkpoint: rebooted
  - delete: pod/a
  - sleep: 35s
  - sleep: 1s
  deferred:
  - pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-data
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-data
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
    - name: data
      mountPath: /data-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
