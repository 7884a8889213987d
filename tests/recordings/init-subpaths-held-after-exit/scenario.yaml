apiVersion: volsim/v1
kind: Scenario
metadata:
  name: init-subpaths-held-after-exit
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - wait:
      pod: b
      status: Running
  - sleep: 12s
  - checkpoint: running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/pvc-data/setup/0
      cwd: true
  - delete: pod/a
  - sleep: 15s
  - checkpoint: held
  - delete: pod/b
  - sleep: 22s
  - checkpoint: alone
  - close: h
  - sleep: 60s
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
  app.ini: x
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
    - name: conf
      mountPath: /etc/app.ini
      subPath: app.ini
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: conf
    configMap:
      name: conf
  initContainers:
  - name: setup
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /seed
      subPath: seed
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /seed
      subPath: seed
      readOnly: true
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
