apiVersion: volsim/v1
kind: Scenario
metadata:
  name: single-pod-claim-drained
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
  - drain: node-1
  - wait:
      pod: web-2
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: moved
  - apply: pod/rescue
  - wait:
      pod: rescue
      status: Running
      timeout: 60s
  - sleep: 14s
  - checkpoint: preempted
  - delete: pod/rescue
  - wait:
      pod: web-3
      status: Running
      timeout: 60s
  - sleep: 14s
  - sleep: 16s
  deferred:
  - pod/rescue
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
  - ReadWriteOncePod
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
      terminationGracePeriodSeconds: 5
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
---
apiVersion: v1
kind: Pod
metadata:
  name: rescue
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  priorityClassName: system-cluster-critical
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: data
