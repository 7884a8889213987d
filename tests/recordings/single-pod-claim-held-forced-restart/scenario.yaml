apiVersion: volsim/v1
kind: Scenario
metadata:
  name: single-pod-claim-held-forced-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<db-0>/volumes/kubernetes.io~csi/pvc-data/mount/f
  - delete:
      object: pod/db-0
      force: true
  - sleep: 20s
  - checkpoint: forced
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - close: h
  - sleep: 40s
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
  storageClassName: std
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  replicas: 1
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
        persistentVolumeClaim:
          claimName: data
  volumeClaimTemplates: []
