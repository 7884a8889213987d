apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-claim-deleted-then-pod
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - delete: pvc/data-db-0
  - sleep: 13s
  - checkpoint: protected
  - stop: provisioner
  - delete: pod/db-0
  - sleep: 30s
  - checkpoint: deleted
  - start: provisioner
  - sleep: 30s
  - sleep: 7s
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
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 5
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
