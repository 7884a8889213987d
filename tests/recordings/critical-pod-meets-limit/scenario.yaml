apiVersion: volsim/v1
kind: Scenario
metadata:
  name: critical-pod-meets-limit
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    maxVolumes: 1
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - apply: pod/b
  - wait:
      pod: b
      status: Running
      timeout: 50s
  - sleep: 13s
  - sleep: 17s
  deferred:
  - pod/b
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
apiVersion: v1
kind: Pod
metadata:
  name: a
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
      claimName: a
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  priorityClassName: system-cluster-critical
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: b
