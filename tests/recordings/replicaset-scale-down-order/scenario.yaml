# A Deployment with two old pods on one node and a newer one on another is scaled down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: replicaset-scale-down-order
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: web-1
      status: Running
      timeout: 40s
  - sleep: 20s
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 2
  - wait:
      pod: web-2
      status: Running
      timeout: 40s
  - sleep: 3s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - patch:
      object: node/node-2
      merge:
        spec:
          unschedulable: false
  - sleep: 1s
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 3
  - wait:
      pod: web-3
      status: Running
      timeout: 40s
  - checkpoint: three
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 2
  - sleep: 18s
  - sleep: 22s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
spec:
  unschedulable: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1Gi
              storageClassName: std
  replicas: 1
