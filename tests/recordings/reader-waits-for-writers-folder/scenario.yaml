apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reader-waits-for-writers-folder
spec:
  nodes:
  - name: node-1
  drivers:
  - name: share.example.com
    kind: network
    attach: false
  steps:
  - sleep: 25s
  - checkpoint: alone
  - apply: pod/writer
  - wait:
      pod: writer
      status: Running
  - sleep: 35s
  - checkpoint: both
  - delete: pod/writer
  - sleep: 15s
  - kill:
      pod: reader
  - sleep: 25s
  - checkpoint: reader
  - delete: pod/reader
  - sleep: 22s
  - sleep: 9s
  deferred:
  - pod/writer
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
  name: data
spec:
  storageClassName: share
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: reader
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /in
      subPath: out/today
      readOnly: true
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
      readOnly: true
---
apiVersion: v1
kind: Pod
metadata:
  name: writer
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /out
      subPath: out/today
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
