# A pod that never restarts fails with its node's reboot. On 1.22.4 its volume is mounted again
# until its next periodic sync.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: failed-by-reboot-mounts-again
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
  - sleep: 40s
  - checkpoint: rebooted
  - sleep: 70s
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
  restartPolicy: Never
