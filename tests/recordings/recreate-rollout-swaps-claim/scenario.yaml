apiVersion: volsim/v1
kind: Scenario
metadata:
  name: recreate-rollout-swaps-claim
spec:
  nodes:
  - name: node-1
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
              volumes:
              - name: v0
                persistentVolumeClaim:
                  claimName: new
  - delete: pvc/old
  - wait:
      pod: web-2
      status: Running
      timeout: 60s
  - sleep: 22s
  - checkpoint: swapped
  - patch:
      object: deployment/web
      merge:
        spec:
          template:
            spec:
              volumes:
              - name: v0
                persistentVolumeClaim:
                  claimName: old
  - sleep: 28s
  - checkpoint: back
  - apply: pvc/old
  - wait:
      pod: web-3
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
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: old
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: new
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
          claimName: old
      terminationGracePeriodSeconds: 5
  replicas: 1
  strategy:
    type: Recreate
