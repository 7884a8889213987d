apiVersion: volsim/v1
kind: Scenario
metadata:
  name: pending-claim-deleted-under-statefulset
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - stop: provisioner
  - apply: sts/db
  - apply: sts/im
  - sleep: 13s
  - checkpoint: pending
  - delete: pvc/data-db-0
  - delete: pvc/data-im-0
  - sleep: 20s
  - checkpoint: deleted
  - start: provisioner
  - sleep: 35s
  - sleep: 2s
  deferred:
  - statefulset/db
  - statefulset/im
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: now
provisioner: disk.example.com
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
  replicas: 1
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
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: im
spec:
  selector:
    matchLabels:
      app: im
  template:
    metadata:
      labels:
        app: im
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 1
  serviceName: im
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: now
