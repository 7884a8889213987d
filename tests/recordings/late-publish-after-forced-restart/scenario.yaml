# A publish takes 35 s. Its pod is force-deleted and the kubelet restarts before it ends.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: late-publish-after-forced-restart
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: NodePublishVolume
      delay: 35s
      times: 1
  - apply: pod/a
  - wait:
      call: NodePublishVolume
  - sleep: 3s
  - delete:
      object: pod/a
      force: true
  - sleep: 3s
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - sleep: 50s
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
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
