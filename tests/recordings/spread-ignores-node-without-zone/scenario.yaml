apiVersion: volsim/v1
kind: Scenario
metadata:
  name: spread-ignores-node-without-zone
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: web-1
      status: Running
      timeout: 30s
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 2
  - sleep: 8s
  - sleep: 22s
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
      topologySpreadConstraints:
      - maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        topologyKey: topology.kubernetes.io/zone
        labelSelector:
          matchLabels:
            app: web
      - maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels:
            app: web
