apiVersion: volsim/v1
kind: Scenario
metadata:
  name: drain-across-zones
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  - name: node-2
    labels:
      topology.kubernetes.io/zone: b
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - drain: node-1
  - sleep: 28s
  - checkpoint: drained
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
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
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-1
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
