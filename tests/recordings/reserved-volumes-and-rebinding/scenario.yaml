# Reserved volumes are on another node, too small, or of other modes; a released one is reserved
# anew; a bound one loses its claimRef.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reserved-volumes-and-rebinding
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - apply: pvc/far
  - apply: pvc/small
  - apply: pvc/modes
  - apply: pod/a
  - apply: pod/b
  - delete: pvc/x
  - patch:
      object: pv/pv-y
      merge:
        spec:
          claimRef: null
  - sleep: 4s
  - checkpoint: first
  - apply: pvc/x
  - patch:
      object: pv/pv-x
      merge:
        spec:
          claimRef:
            uid: null
  - patch:
      object: pv/r-small
      merge:
        spec:
          capacity:
            storage: 3Gi
  - delete: pv/pv-y
  - sleep: 20s
  - checkpoint: second
  - delete: pvc/y
  - sleep: 5s
  - sleep: 6s
  deferred:
  - persistentvolumeclaim/far
  - persistentvolumeclaim/modes
  - persistentvolumeclaim/small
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
  name: r-far
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-r-far
  storageClassName: late
  claimRef:
    namespace: default
    name: far
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-2
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: near
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-near
  storageClassName: late
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: far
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
  nodeSelector:
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: far
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: r-small
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-r-small
  storageClassName: late
  claimRef:
    namespace: default
    name: small
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: small
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 2Gi
  storageClassName: late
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
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: small
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: r-modes
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-r-modes
  claimRef:
    namespace: default
    name: modes
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: modes
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-pv-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-pv-y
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
  volumeName: pv-y
  storageClassName: ''
