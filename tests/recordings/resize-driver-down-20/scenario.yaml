apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-driver-down-20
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
  - sleep: 3s
  - stop: driver/node-1
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/y
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 4s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            poke: '1'
  - sleep: 18s
  - checkpoint: down
  - start: driver/node-1
  - sleep: 5s
  - apply: pod/b
  - wait:
      pod: b
      status: Running
  - sleep: 22s
  - sleep: 8s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: fast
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
  storageClassName: fast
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
  name: b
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
      readOnly: true
