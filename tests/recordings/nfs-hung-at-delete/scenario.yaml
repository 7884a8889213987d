apiVersion: volsim/v1
kind: Scenario
metadata:
  name: nfs-hung-at-delete
spec:
  steps:
  - wait:
      pod: a
      status: Running
  - stop: storage/pv-1
  - delete: pod/a
  - sleep: 150s
  - checkpoint: hung
  - start: storage/pv-1
  - sleep: 90s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  nfs:
    server: nas
    path: /export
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
