# The kubelet restarts under a pod with a disk; then its container is killed, and the pod is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: restart-then-container-dies
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 15s
  - checkpoint: restarted
  - kill:
      pod: a
  - sleep: 10s
  - checkpoint: killed
  - delete: pod/a
  - sleep: 15s
  - sleep: 121s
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
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
