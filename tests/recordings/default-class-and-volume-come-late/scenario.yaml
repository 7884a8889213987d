# Claims wait for a default class and for a static volume, which come later; then there are two
# defaults.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: default-class-and-volume-come-late
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - apply: pvc/a
  - apply: pvc/b
  - apply: pvc/e
  - apply: pod/p
  - sleep: 2s
  - apply: pv/late
  - apply: sc/zeta
  - sleep: 3s
  - checkpoint: soon
  - sleep: 20s
  - checkpoint: resynced
  - apply: sc/alpha
  - sleep: 1s
  - apply: pvc/c
  - sleep: 3s
  - delete: sc/alpha
  - sleep: 1s
  - apply: pvc/d
  - sleep: 15s
  deferred:
  - persistentvolume/late
  - persistentvolumeclaim/a
  - persistentvolumeclaim/b
  - persistentvolumeclaim/c
  - persistentvolumeclaim/d
  - persistentvolumeclaim/e
  - pod/p
  - storageclass/alpha
  - storageclass/zeta
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: zeta
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: disk.example.com
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: alpha
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
      storage: 2Gi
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
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: e
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: zeta
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: late
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-late
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: c
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: d
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: p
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
