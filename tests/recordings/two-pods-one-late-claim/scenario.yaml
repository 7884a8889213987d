# Two pods for different nodes share a claim that waits for a consumer; one for static volumes names
# its claim twice; a class is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: two-pods-one-late-claim
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - stop: provisioner
  - apply: pod/a
  - sleep: 2s
  - apply: pod/b
  - apply: pod/c
  - sleep: 4s
  - checkpoint: selected
  - delete: pod/a
  - sleep: 4s
  - checkpoint: first-gone
  - start: provisioner
  - sleep: 22s
  - sleep: 9s
  deferred:
  - pod/a
  - pod/b
  - pod/c
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: net.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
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
  nodeSelector:
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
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
  nodeSelector:
    kubernetes.io/hostname: node-2
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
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
  name: s1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-s1
  storageClassName: late
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: s2
spec:
  capacity:
    storage: 2Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-s2
  storageClassName: late
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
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
  name: c
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts: []
  nodeSelector:
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
  - name: v1
    persistentVolumeClaim:
      claimName: y
