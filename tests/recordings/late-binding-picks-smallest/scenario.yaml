# The scheduler and the binder choose among static volumes of several sizes and access modes.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: late-binding-picks-smallest
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - apply: pvc/now
  - apply: pvc/sel
  - apply: pvc/named
  - apply: pod/a
  - apply: pod/b
  - sleep: 22s
  - checkpoint: bound
  - sleep: 2s
  - sleep: 8s
  deferred:
  - persistentvolumeclaim/named
  - persistentvolumeclaim/now
  - persistentvolumeclaim/sel
  - pod/a
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: late
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: big-once
spec:
  capacity:
    storage: 5Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-big-once
  storageClassName: late
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: small-many
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-small-many
  storageClassName: late
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: w
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: late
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
      claimName: w
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: i-big
spec:
  capacity:
    storage: 5Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-i-big
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: i-small
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-i-small
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: now
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: lab
  labels:
    t: a
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-lab
  storageClassName: x
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: res
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-res
  storageClassName: y
  claimRef:
    namespace: default
    name: sel
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sel
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  selector:
    matchLabels:
      t: a
  storageClassName: x
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: nm
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-nm
  storageClassName: z
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: named
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: nm
  selector:
    matchLabels:
      t: none
  storageClassName: z
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: late2
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: l-1
spec:
  capacity:
    storage: 2Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-l-1
  storageClassName: late2
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: l-2
spec:
  capacity:
    storage: 3Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-l-2
  storageClassName: late2
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: p
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 3Gi
  storageClassName: late2
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: r
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: late2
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
    - name: v1
      mountPath: /v1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: p
  - name: v1
    persistentVolumeClaim:
      claimName: r
