apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-pending-claim-lost-old
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - apply: sts/db
  - sleep: 4s
  - delete: pvc/data-db-0
  - sleep: 2s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - sleep: 15s
  - checkpoint: lost
  - delete: pod/db-0
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - sleep: 13s
  - sleep: 17s
  deferred:
  - statefulset/db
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
