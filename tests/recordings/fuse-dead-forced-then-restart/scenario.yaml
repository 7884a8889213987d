# A FUSE daemon dies under a pod with a subPath. The pod is force-deleted while the kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fuse-dead-forced-then-restart
spec:
  drivers:
  - name: fuse.example.com
    kind: fuse
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - stop: fuse/node-1/pv-data
  - sleep: 3s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - sleep: 3s
  - start: kubelet/node-1
  - sleep: 30s
  - checkpoint: back
  - sleep: 30s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fuse.example.com
    volumeHandle: vol-data
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteMany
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
