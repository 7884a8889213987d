apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-outgrows-limit
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    maxVolumes: 3
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - apply: pod/x
  - wait:
      pod: x
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: full
  - delete: pod/x
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 1
  - sleep: 25s
  - checkpoint: smaller
  - delete: sts/db
  - sleep: 25s
  - sleep: 7s
  deferred:
  - pod/x
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
        - name: wal
          mountPath: /wal
  replicas: 2
  serviceName: db
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: std
  - metadata:
      name: wal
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
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: x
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
      claimName: x
