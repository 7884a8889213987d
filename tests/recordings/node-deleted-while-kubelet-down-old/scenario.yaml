apiVersion: volsim/v1
kind: Scenario
metadata:
  name: node-deleted-while-kubelet-down-old
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 12s
  - stop: kubelet/node-1
  - delete: node/node-1
  - delete:
      object: pod/a
      force: true
  - sleep: 15s
  - checkpoint: deleted
  - start: kubelet/node-1
  - sleep: 28s
  - checkpoint: registered
  - apply: pod/a
  - sleep: 35s
  - sleep: 5s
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
