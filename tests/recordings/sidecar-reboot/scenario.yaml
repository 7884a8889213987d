# A node reboots under a pod with a sidecar, an init container and subPaths of a disk; then the
# sidecar is killed twice.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: sidecar-reboot
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - restart: node/node-1
  - sleep: 30s
  - checkpoint: rebooted
  - kill:
      pod: a
      container: side
  - sleep: 5s
  - checkpoint: killed
  - sleep: 22s
  - checkpoint: again
  - delete: pod/a
  - sleep: 15s
  - sleep: 19s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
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
  volumeName: pv-1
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
      subPath: app
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: mem
    emptyDir:
      medium: Memory
  initContainers:
  - name: side
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: side
    restartPolicy: Always
  - name: setup
    image: busybox
    volumeMounts:
    - name: mem
      mountPath: /mem
      subPath: x
