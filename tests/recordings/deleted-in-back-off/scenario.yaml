# A pod is deleted while its only container is in back-off, and another's container dies while the
# kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deleted-in-back-off
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - wait:
      pod: b
      status: Running
      timeout: 60s
  - kill:
      pod: a
  - sleep: 5s
  - kill:
      pod: a
  - sleep: 3s
  - delete: pod/a
  - sleep: 20s
  - checkpoint: a-gone
  - stop: kubelet/node-1
  - kill:
      pod: b
  - delete: pod/b
  - start: kubelet/node-1
  - sleep: 30s
  - sleep: 11s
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
      mountPath: /data-a
      subPath: a
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-b
      subPath: b
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
