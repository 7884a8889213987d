# A volume in use loses its claim, a shared one loses a pod, and a Job ends, all while the
# controller manager is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: controller-restart-with-lost-claim
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: net.example.com
    kind: network
    attach: true
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - stop: controller-manager
  - delete: pvc/x
  - patch:
      object: pvc/x
      merge:
        metadata:
          finalizers: null
  - delete: pod/c
  - delete: pvc/y
  - sleep: 14s
  - start: controller-manager
  - sleep: 12s
  - checkpoint: back
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - sleep: 14s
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
  - ReadWriteMany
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
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
  storageClassName: ''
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
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: Pod
metadata:
  name: c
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
      claimName: y
