# The container of a pod that never restarts dies while its kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: never-pod-dies-while-down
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
  - kill:
      pod: a
  - start: kubelet/node-1
  - sleep: 35s
  - checkpoint: back
  - restart: kubelet/node-1
  - sleep: 20s
  - sleep: 16s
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
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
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
  restartPolicy: Never
