apiVersion: volsim/v1
kind: Scenario
metadata:
  name: limit-held-by-failing-detach
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    maxVolumes: 1
  steps:
  - inject:
      call: ControllerUnpublishVolume
      code: Internal
      times: 5
  - wait:
      pod: j-1
      status: Completed
      timeout: 60s
  - apply: deployment/web
  - sleep: 14s
  - checkpoint: held
  - wait:
      pod: web-1
      status: Running
      timeout: 80s
  - sleep: 13s
  - sleep: 17s
  deferred:
  - deployment/web
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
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
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: b
  replicas: 1
