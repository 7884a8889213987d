apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-without-partition
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-2
      status: Running
      timeout: 30s
  - sleep: 2s
  - patch:
      object: sts/db
      merge:
        spec:
          template:
            spec:
              volumes:
              - name: data
                configMap:
                  name: absent
  - sleep: 10s
  - checkpoint: stuck
  - delete: pod/db-0
  - sleep: 12s
  - checkpoint: first
  - delete: pod/db-1
  - sleep: 12s
  - sleep: 19s
  missing:
  - configmap/absent
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  replicas: 3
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
      volumes:
      - name: data
        emptyDir: {}
  serviceName: db
  updateStrategy:
    type: RollingUpdate
