apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-pod-deleted-before-retention
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-1
      status: Running
      timeout: 60s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - delete: pod/db-0
  - sleep: 6s
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 1
  - sleep: 14s
  - checkpoint: blocked
  - delete: pod/db-1
  - sleep: 5s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - sleep: 25s
  - sleep: 5s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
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
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Delete
    whenScaled: Delete
