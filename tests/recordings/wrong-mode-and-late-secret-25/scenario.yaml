apiVersion: volsim/v1
kind: Scenario
metadata:
  name: wrong-mode-and-late-secret-25
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  - name: net.example.com
    kind: network
  steps:
  - sleep: 30s
  - checkpoint: failing
  - delete:
      object: pod/a
      force: true
  - apply: secret/creds
  - wait:
      pod: b
      status: Running
  - wait:
      pod: c
      status: Running
  - sleep: 15s
  - sleep: 97s
  deferred:
  - secret/creds
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: net.example.com
spec:
  attachRequired: false
---
apiVersion: v1
kind: Secret
metadata:
  name: creds
stringData:
  k: redacted-1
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
    driver: disk.example.com
    volumeHandle: vol-x
    nodeStageSecretRef:
      name: creds
      namespace: default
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
    driver: disk.example.com
    volumeHandle: vol-y
    nodePublishSecretRef:
      name: creds
      namespace: default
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
    - name: i
      mountPath: /i
  volumes:
  - name: i
    csi:
      driver: net.example.com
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: y
      mountPath: /y
  volumes:
  - name: y
    persistentVolumeClaim:
      claimName: y
