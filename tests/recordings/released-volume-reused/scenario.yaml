apiVersion: volsim/v1
kind: Scenario
metadata:
  name: released-volume-reused
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - apply: pvc/large
  - delete: pvc/data
  - sleep: 3s
  - apply: pvc/data
  - apply: pod/a
  - sleep: 10s
  - checkpoint: released
  - patch:
      object: pv/pv-1
      merge:
        spec:
          claimRef: null
  - wait:
      pod: a
      status: Running
  - sleep: 30s
  deferred:
  - persistentvolumeclaim/large
  - pod/a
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
kind: PersistentVolume
metadata:
  name: pv-2
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-2
  claimRef:
    namespace: default
    name: large
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: large
spec:
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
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
