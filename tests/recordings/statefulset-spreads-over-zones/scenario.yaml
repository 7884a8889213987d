apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-spreads-over-zones
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  - name: node-2
    labels:
      topology.kubernetes.io/zone: b
  - name: node-3
    labels:
      topology.kubernetes.io/zone: a
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-1
      status: Running
      timeout: 60s
  - patch:
      object: node/node-3
      merge:
        spec:
          unschedulable: false
  - sleep: 13s
  - checkpoint: spread
  - drain: node-1
  - wait:
      pod: db-0
      status: ContainerCreating
      timeout: 60s
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: moved
  - drain: node-2
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 3
  - sleep: 28s
  - sleep: 8s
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: db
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
