# A node reboots twice while its driver stays down, and the pod is deleted before the driver is
# back.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-twice-without-driver
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - restart: node/node-1
  - stop: driver/node-1
  - sleep: 20s
  - restart: node/node-1
  - stop: driver/node-1
  - sleep: 25s
  - checkpoint: rebooted
  - delete: pod/a
  - sleep: 20s
  - checkpoint: deleted
  - start: driver/node-1
  - sleep: 60s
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
