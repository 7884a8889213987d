apiVersion: volsim/v1
kind: Scenario
metadata:
  name: hostname-label-differs
spec:
  nodes:
  - name: node-1
    labels:
      kubernetes.io/hostname: short
  steps:
  - wait:
      pod: b
      status: Running
  - sleep: 25s
  - checkpoint: settled
  - sleep: 5s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-a
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-a
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - short
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
spec:
  storageClassName: ''
  volumeName: pv-a
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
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
      claimName: a
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-b
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-b
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - short
          - node-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
spec:
  storageClassName: ''
  volumeName: pv-b
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: b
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
      claimName: b
