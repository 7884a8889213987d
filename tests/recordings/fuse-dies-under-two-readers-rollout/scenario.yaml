apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fuse-dies-under-two-readers-rollout
spec:
  nodes:
  - name: node-1
  drivers:
  - name: fuse.example.com
    kind: fuse
    attach: false
  steps:
  - wait:
      pod: web-1
      status: Running
  - wait:
      pod: web-2
      status: Running
  - sleep: 5s
  - restart: fuse/node-1/pvc-data
  - sleep: 3s
  - patch:
      object: deployment/web
      merge:
        spec:
          template:
            metadata:
              annotations:
                restarted: now
  - sleep: 25s
  - checkpoint: rolling
  - patch:
      object: deployment/web
      merge:
        spec:
          replicas: 0
  - sleep: 28s
  - checkpoint: zero
  - patch:
      object: deployment/web
      merge:
        spec:
          replicas: 1
  - sleep: 25s
  - sleep: 6s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fuse
provisioner: fuse.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: fuse
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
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
        - name: data
          mountPath: /data
          readOnly: true
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
