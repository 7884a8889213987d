# A pod names one claim in two volumes, each with a subPath. Its kubelet restarts, and it is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: one-claim-under-two-names
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 30s
  - checkpoint: started
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 40s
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
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
    - name: again
      mountPath: /again-y
      subPath: y
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: again
    persistentVolumeClaim:
      claimName: data
