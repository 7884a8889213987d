apiVersion: volsim/v1
kind: Scenario
metadata:
  name: attach-lacks-secret
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  nodes:
  - name: node-1
  deferred:
  - secret/login
  steps:
  - sleep: 15s
  - checkpoint: waiting
  - delete: pod/a
  - sleep: 40s
  - checkpoint: gone
---
apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  user: redacted-1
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
    controllerPublishSecretRef:
      name: login
      namespace: default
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
