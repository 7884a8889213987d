apiVersion: volsim/v1
kind: Scenario
metadata:
  name: retained-volume-back-to-statefulset
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - delete: sts/db
  - delete: pvc/data-db-0
  - sleep: 28s
  - checkpoint: released
  - patch:
      object: pv/pvc-data-db-0
      merge:
        spec:
          claimRef: null
  - sleep: 13s
  - checkpoint: available
  - apply: sts/db
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - sleep: 13s
  - sleep: 17s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
reclaimPolicy: Retain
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
