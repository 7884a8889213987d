apiVersion: volsim/v1
kind: Scenario
metadata:
  name: node-registered-again-without-driver
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 3s
  - stop: driver/node-1
  - delete: node/node-1
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 15s
  - apply: pod/a
  - sleep: 20s
  - checkpoint: waiting
  - start: driver/node-1
  - sleep: 45s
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
