# One of two disks cannot be staged. The kubelet restarts, and the pod, which never ran, is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: one-of-two-stages-fails-restart
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: NodeStageVolume
      code: Internal
      volume: pv-logs
  - apply: pod/a
  - sleep: 25s
  - checkpoint: half
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 40s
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
kind: PersistentVolume
metadata:
  name: pv-logs
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-logs
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: logs
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-logs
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
      mountPath: /data
    - name: logs
      mountPath: /logs
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: logs
    persistentVolumeClaim:
      claimName: logs
