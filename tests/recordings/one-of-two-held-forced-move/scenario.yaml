apiVersion: volsim/v1
kind: Scenario
metadata:
  name: one-of-two-held-forced-move
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-x/mount/f
  - delete:
      object: pod/a
      force: true
  - apply: pod/b
  - sleep: 28s
  - checkpoint: held
  - close: h
  - wait:
      pod: b
      status: Running
  - sleep: 15s
  - sleep: 15s
  deferred:
  - pod/b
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
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  storageClassName: std
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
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
    - name: y
      mountPath: /y
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  - name: y
    persistentVolumeClaim:
      claimName: y
  nodeName: node-1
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
    - name: x
      mountPath: /x
    - name: y
      mountPath: /y
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  - name: y
    persistentVolumeClaim:
      claimName: y
  nodeName: node-2
