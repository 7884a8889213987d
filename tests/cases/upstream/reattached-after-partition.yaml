apiVersion: volsim/v1
kind: Scenario
metadata: {name: reattached-after-partition}
spec:
  kubernetes: 1.22.3
  nodes:
  - {name: node-1}
  - {name: node-2}
  steps:
  - wait: {pod: web-0, status: Running, timeout: 2m}
  - {stop: network/node-1}
  - {sleep: 15m}
  - {start: network/node-1}
  - {sleep: 5m}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: sc
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  replicas: 1
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - {name: data, mountPath: /data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
      terminationGracePeriodSeconds: 0
      nodeSelector: {kubernetes.io/hostname: node-1}
