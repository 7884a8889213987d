apiVersion: volsim/v1
kind: Scenario
metadata:
  name: read-only-subpath-missing
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: c
      status: Running
  - sleep: 22s
  - checkpoint: missing
  - apply: pod/b
  - wait:
      pod: b
      status: Running
  - sleep: 30s
  - checkpoint: made
  - restart: kubelet/node-1
  - sleep: 15s
  - delete: pod/b
  - delete: pod/c
  - sleep: 22s
  - sleep: 9s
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
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
      readOnly: true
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
      subPath: s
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
      readOnly: true
