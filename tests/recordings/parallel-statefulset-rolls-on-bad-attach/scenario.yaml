apiVersion: volsim/v1
kind: Scenario
metadata:
  name: parallel-statefulset-rolls-on-bad-attach
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: ControllerPublishVolume
      code: Internal
      volume: pvc-data-db-1
  - apply: sts/db
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - wait:
      pod: db-2
      status: Running
      timeout: 60s
  - patch:
      object: sts/db
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '2'
              labels:
                v: v2
  - sleep: 40s
  - checkpoint: stalled
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 1
  - sleep: 40s
  deferred:
  - statefulset/db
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
  replicas: 3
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
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
