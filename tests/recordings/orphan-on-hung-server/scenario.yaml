apiVersion: volsim/v1
kind: Scenario
metadata:
  name: orphan-on-hung-server
spec:
  drivers:
  - name: net.example.com
    kind: network
  nodes:
  - name: node-1
  steps:
  - wait:
      pod: a
      status: Running
  - stop: storage/pv-1
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - sleep: 70s
  - start: kubelet/node-1
  - sleep: 25s
  - apply: pod/b
  - sleep: 20s
  - checkpoint: hung
  deferred:
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-1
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
      mountPath: /data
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
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    emptyDir: {}
