apiVersion: volsim/v1
kind: Scenario
metadata:
  name: csidriver-deleted-then-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - delete: csidriver/net.example.com
  - sleep: 3s
  - restart: kubelet/node-1
  - sleep: 28s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 30s
  - sleep: 2s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: net.example.com
spec:
  attachRequired: false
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
