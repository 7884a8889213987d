apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-folders-on-one-share
spec:
  nodes:
  - name: node-1
  drivers:
  - name: share.example.com
    kind: network
    attach: false
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: web-1
      status: Running
  - sleep: 15s
  - checkpoint: running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<web-1>/volume-subpaths/pvc-logs/app/1/out
  - patch:
      object: statefulset/web
      merge:
        spec:
          replicas: 1
  - sleep: 20s
  - checkpoint: held
  - patch:
      object: statefulset/web
      merge:
        spec:
          replicas: 2
  - sleep: 5s
  - close: h
  - sleep: 50s
  - checkpoint: back
  - delete: statefulset/web
  - sleep: 30s
  - sleep: 10s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: share
provisioner: share.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: logs
spec:
  storageClassName: share
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  serviceName: web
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
        - name: logs
          mountPath: /logs
          subPathExpr: $(POD)
        env:
        - name: POD
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
      volumes:
      - name: logs
        persistentVolumeClaim:
          claimName: logs
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      storageClassName: std
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
