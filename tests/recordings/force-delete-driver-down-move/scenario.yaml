apiVersion: volsim/v1
kind: Scenario
metadata:
  name: force-delete-driver-down-move
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
  - stop: driver/node-1
  - delete:
      object: pod/a
      force: true
  - apply: pod/b
  - sleep: 40s
  - checkpoint: waiting
  - restart: controller-manager
  - sleep: 15s
  - start: driver/node-1
  - sleep: 62s
  deferred:
  - pod/b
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
    volumeHandle: vol-y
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
      subPath: s
    - name: y
      mountPath: /y
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  - name: y
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-2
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
