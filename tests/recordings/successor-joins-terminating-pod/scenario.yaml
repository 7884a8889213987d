apiVersion: volsim/v1
kind: Scenario
metadata:
  name: successor-joins-terminating-pod
spec:
  nodes:
  - name: node-1
    labels:
      zone: a
  - name: node-2
    labels:
      zone: b
  steps:
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - apply: deployment/web
  - wait:
      pod: web-1
      status: Running
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - sleep: 2s
  - patch:
      object: deployment/web
      merge:
        spec:
          replicas: 2
  - wait:
      pod: web-2
      status: Running
  - checkpoint: spread
  - delete: pod/web-1
  - sleep: 10s
  - checkpoint: replaced
  - wait:
      pod: web-1
      status: Gone
  - sleep: 30s
  deferred:
  - deployment/web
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: web
      containers:
      - name: app
        image: busybox
        command:
        - sleep
        - infinity
        volumeMounts:
        - name: scratch
          mountPath: /scratch
      volumes:
      - name: scratch
        emptyDir: {}
