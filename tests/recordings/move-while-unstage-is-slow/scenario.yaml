# A pod moves to another node while its unstage takes 40 s, and the old kubelet restarts meanwhile.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: move-while-unstage-is-slow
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
  - inject:
      call: NodeUnstageVolume
      delay: 40s
      times: 1
  - delete: pod/a
  - apply: pod/b
  - wait:
      call: NodeUnstageVolume
  - sleep: 15s
  - checkpoint: unstaging
  - restart: kubelet/node-1
  - sleep: 75s
  - sleep: 2s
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
  nodeName: node-2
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
