apiVersion: volsim/v1
kind: Scenario
metadata:
  name: zones-spread-by-default
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  - name: node-2
    labels:
      topology.kubernetes.io/zone: a
  - name: node-3
    labels:
      topology.kubernetes.io/zone: b
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 30s
  - patch:
      object: node/node-2
      merge:
        spec:
          unschedulable: false
  - patch:
      object: node/node-3
      merge:
        spec:
          unschedulable: false
  - sleep: 2s
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 2
  - wait:
      pod: db-1
      status: Running
      timeout: 30s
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
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    topology.kubernetes.io/zone: a
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    topology.kubernetes.io/zone: b
spec:
  unschedulable: true
---
apiVersion: v1
kind: Pod
metadata:
  name: other
  labels:
    app: other
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    emptyDir: {}
  nodeName: node-3
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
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
