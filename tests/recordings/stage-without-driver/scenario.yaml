# A pod's volume cannot be staged: first the driver's socket is dead, and after a kubelet's restart
# the driver is not registered.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stage-without-driver
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - stop: driver/node-1
  - apply: pod/a
  - sleep: 6s
  - checkpoint: dead
  - restart: kubelet/node-1
  - sleep: 12s
  - checkpoint: unregistered
  - start: driver/node-1
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - sleep: 3s
  - sleep: 27s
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
  - ReadWriteMany
  csi:
    driver: fs.example.com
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
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
