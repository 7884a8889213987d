apiVersion: volsim/v1
kind: Scenario
metadata:
  name: registrar-exits-and-retries
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: NodeGetInfo
      code: Internal
      times: 2
  - restart: kubelet/node-1
  - sleep: 5s
  - apply: pod/a
  - sleep: 3s
  - checkpoint: unregistered
  - wait:
      pod: a
      status: Running
  - sleep: 10s
  - sleep: 20s
  deferred:
  - pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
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
