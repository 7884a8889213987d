# An attach fails while the kubelet is down, and the pod is force-deleted before any node status.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: attach-fails-unreported
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 3s
  - stop: kubelet/node-1
  - inject:
      call: ControllerPublishVolume
      code: Internal
  - apply: pod/a
  - sleep: 5s
  - delete:
      object: pod/a
      force: true
  - sleep: 12s
  - checkpoint: deleted
  - start: kubelet/node-1
  - sleep: 20s
  - sleep: 11s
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
    volumeHandle: vol-pv-x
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
  storageClassName: ''
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
