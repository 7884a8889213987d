apiVersion: volsim/v1
kind: Scenario
metadata:
  name: claim-and-volume-made-again-in-use
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  deferred:
  - pod/b
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - delete: pvc/x
  - patch:
      object: pvc/x
      merge:
        metadata:
          finalizers: null
  - delete: pv/pv-x
  - sleep: 1s
  - patch:
      object: pv/pv-x
      merge:
        metadata:
          finalizers: null
  - sleep: 14s
  - checkpoint: gone
  - apply: pv/pv-x
  - apply: pvc/x
  - sleep: 17s
  - apply: pod/b
  - sleep: 20s
  - checkpoint: second
  - delete: pod/a
  - delete: pod/b
  - sleep: 28s
  - sleep: 6s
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
