apiVersion: volsim/v1
kind: Scenario
metadata:
  name: scale-down-takes-last-ready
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
      timeout: 30s
  - sleep: 3s
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 2
  - wait:
      pod: web-2
      status: Running
      timeout: 30s
  - sleep: 25s
  - kill:
      pod: web-1
  - sleep: 6s
  - checkpoint: restarted
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 1
  - sleep: 10s
  - sleep: 21s
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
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
      volumes:
      - name: data
        emptyDir: {}
