# A volume in use gets ReadWriteMany by a patch while a pod on another node waits for it; another is
# ReadOnlyMany.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: access-modes-patched-in-use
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
  - apply: pod/b
  - apply: pod/d
  - sleep: 8s
  - checkpoint: refused
  - patch:
      object: pv/pv-x
      merge:
        spec:
          accessModes:
          - ReadWriteMany
  - sleep: 15s
  - checkpoint: patched
  - delete: pod/b
  - sleep: 3s
  - apply: pod/b
  - sleep: 18s
  - sleep: 16s
  deferred:
  - pod/b
  - pod/d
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
  - ReadOnlyMany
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
  - ReadOnlyMany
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
    kubernetes.io/hostname: node-2
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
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
    kubernetes.io/hostname: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: Pod
metadata:
  name: d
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
