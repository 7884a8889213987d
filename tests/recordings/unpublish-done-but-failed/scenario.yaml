# Each unpublish does its work and then fails, for a deleted pod. The kubelet restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: unpublish-done-but-failed
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - inject:
      call: NodeUnpublishVolume
      code: Internal
      effect: true
  - delete: pod/a
  - sleep: 25s
  - checkpoint: stuck
  - restart: kubelet/node-1
  - sleep: 35s
  - sleep: 6s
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
