# A pod that ignores SIGTERM is deleted, then force-deleted, and its kubelet restarts at once.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: forced-in-grace-then-restart
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - delete: pod/a
  - sleep: 5s
  - delete:
      object: pod/a
      force: true
  - sleep: 3s
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - sleep: 55s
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
    command:
    - sleep
    - '100000'
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
    - name: mem
      mountPath: /mem
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: mem
    emptyDir:
      medium: Memory
  terminationGracePeriodSeconds: 40
