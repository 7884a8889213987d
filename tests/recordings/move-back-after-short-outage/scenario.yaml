# A pod is force-deleted from a node that is off, and its successor waits on another node until the
# first is back.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: move-back-after-short-outage
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  nodes:
  - name: node-1
  - name: node-2
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - stop: node/node-1
  - delete:
      object: pod/a
      force: true
  - apply: pod/b
  - sleep: 15s
  - checkpoint: waiting
  - start: node/node-1
  - sleep: 70s
  deferred:
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-data
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-data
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
    - name: data
      mountPath: /data-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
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
    - name: data
      mountPath: /data-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
