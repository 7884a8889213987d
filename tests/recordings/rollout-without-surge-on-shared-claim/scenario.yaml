apiVersion: volsim/v1
kind: Scenario
metadata:
  name: rollout-without-surge-on-shared-claim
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
      timeout: 60s
  - patch:
      object: deployment/web
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                kubernetes.io/hostname: node-2
  - sleep: 14s
  - checkpoint: overlap
  - wait:
      pod: web-2
      status: Running
      timeout: 80s
  - sleep: 13s
  - checkpoint: moved
  - patch:
      object: deployment/web
      merge:
        spec:
          replicas: 0
  - delete: pvc/data
  - sleep: 55s
  - sleep: 11s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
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
        command:
        - sleep
        - '3600'
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: data
      terminationGracePeriodSeconds: 28
      nodeSelector:
        kubernetes.io/hostname: node-1
  replicas: 1
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
