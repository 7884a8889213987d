# A pod with an init container is force-deleted and made again under its name while its kubelet is
# down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: same-name-while-kubelet-down
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - apply: pod/a
  - sleep: 3s
  - start: kubelet/node-1
  - sleep: 45s
  - checkpoint: back
  - delete: pod/a
  - sleep: 35s
  - sleep: 6s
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
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  initContainers:
  - name: init
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-app
      subPath: app
    - name: conf
      mountPath: /conf-key
      subPath: key
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: conf
    configMap:
      name: conf
