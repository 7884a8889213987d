apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-forced-while-publish-hangs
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
  - sleep: 10s
  - inject:
      call: NodePublishVolume
      delay: 45s
      times: 1
  - delete: pod/db-0
  - wait:
      call: NodePublishVolume
  - sleep: 15s
  - checkpoint: hung
  - delete:
      object: pod/db-0
      force: true
  - sleep: 18s
  - checkpoint: forced
  - sleep: 40s
  - checkpoint: returned
  - delete: statefulset/db
  - sleep: 30s
  - sleep: 8s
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
  serviceName: db
  replicas: 1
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
          subPath: db
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      storageClassName: std
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
