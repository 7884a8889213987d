apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-pod-drained-old
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 20s
  - checkpoint: waiting
  - drain: node-1
  - sleep: 40s
  - checkpoint: drained
  - apply: secret/s
  - sleep: 1s
  - sleep: 118s
  missing:
  - secret/t
  deferred:
  - secret/s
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
  name: a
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
  name: b
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
        - name: v1
          mountPath: /v1
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: a
      - name: v1
        secret:
          secretName: t
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-1
  backoffLimit: 0
---
apiVersion: batch/v1
kind: Job
metadata:
  name: k
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
        - name: v1
          mountPath: /v1
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: b
      - name: v1
        secret:
          secretName: t
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-1
---
apiVersion: v1
kind: Secret
metadata:
  name: s
stringData:
  k: redacted-1
