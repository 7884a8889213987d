apiVersion: volsim/v1
kind: Scenario
metadata:
  name: init-container-subpath-fails-new
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 30s
  - checkpoint: failing
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
      timeout: 60s
  - sleep: 15s
  - sleep: 25s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: std
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  k: v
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  - name: conf
    configMap:
      name: conf
  initContainers:
  - name: init
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
      subPath: s
    - name: conf
      mountPath: /conf
      subPath: k/z
    restartPolicy: Always
  nodeName: node-1
