# A ConfigMap is deleted under a pod that mounts a key of it, the node reboots, and the pod is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: configmap-gone-then-reboot
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - delete: configmap/conf
  - sleep: 3s
  - restart: node/node-1
  - sleep: 35s
  - checkpoint: rebooted
  - delete: pod/a
  - sleep: 20s
  - checkpoint: deleted
  - sleep: 50s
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
      mountPath: /data
    - name: conf
      mountPath: /conf-key
      subPath: key
  - name: side
    image: busybox
    volumeMounts:
    - name: tmp
      mountPath: /tmp-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: conf
    configMap:
      name: conf
  - name: tmp
    emptyDir: {}
