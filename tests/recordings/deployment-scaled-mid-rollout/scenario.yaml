# A rollout that cannot be scheduled is scaled up, paused, scaled down and undone.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deployment-scaled-mid-rollout
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: web-3
      status: Running
      timeout: 40s
  - sleep: 2s
  - patch:
      object: deploy/web
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                'no': ne
  - sleep: 4s
  - checkpoint: stuck
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 6
  - sleep: 10s
  - checkpoint: up
  - patch:
      object: deploy/web
      merge:
        spec:
          paused: true
  - patch:
      object: deploy/web
      merge:
        spec:
          strategy:
            rollingUpdate:
              maxSurge: 4
  - sleep: 6s
  - checkpoint: paused
  - patch:
      object: deploy/web
      merge:
        spec:
          replicas: 8
  - sleep: 8s
  - checkpoint: more
  - patch:
      object: deploy/web
      merge:
        spec:
          paused: false
          template:
            spec:
              nodeSelector: null
  - sleep: 15s
  - sleep: 16s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-pv-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
  storageClassName: ''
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
        persistentVolumeClaim:
          claimName: x
  replicas: 3
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
