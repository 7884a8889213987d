apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fuse-dead-killed-container
spec:
  nodes:
  - name: node-1
  drivers:
  - name: fuse.example.com
    kind: fuse
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
  - stop: fuse/node-1/pv-x
  - sleep: 3s
  - checkpoint: dead
  - kill:
      pod: a
  - sleep: 35s
  - checkpoint: killed
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
      timeout: 60s
  - apply: pod/a
  - wait:
      pod: a
      status: Running
  - sleep: 10s
  - sleep: 20s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fuse.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: ''
  accessModes:
  - ReadWriteMany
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
  nodeName: node-1
