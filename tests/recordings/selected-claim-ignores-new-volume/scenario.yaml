apiVersion: volsim/v1
kind: Scenario
metadata:
  name: selected-claim-ignores-new-volume
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - stop: provisioner
  - apply: deploy/web
  - sleep: 4s
  - apply: pv/spare
  - sleep: 3s
  - delete: pod/web-1
  - sleep: 15s
  - checkpoint: waiting
  - start: provisioner
  - wait:
      pod: web-2
      status: Running
      timeout: 30s
  - sleep: 13s
  - sleep: 5s
  deferred:
  - deployment/web
  - persistentvolume/spare
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
  storageClassName: std
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: spare
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: std
  csi:
    driver: disk.example.com
    volumeHandle: h-spare
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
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
