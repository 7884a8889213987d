apiVersion: volsim/v1
kind: Scenario
metadata:
  name: scaled-and-rolled-at-once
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
  - sleep: 2s
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 3
          template:
            spec:
              volumes:
              - name: data
                configMap:
                  name: absent
  - sleep: 15s
  - sleep: 13s
  missing:
  - configmap/absent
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
