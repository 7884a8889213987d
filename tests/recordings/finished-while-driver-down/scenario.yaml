# A pod that never restarts fails while the driver is down. The kubelet restarts, the driver
# returns, and the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: finished-while-driver-down
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - stop: driver/node-1
  - kill:
      pod: a
  - sleep: 8s
  - checkpoint: failed
  - restart: kubelet/node-1
  - sleep: 10s
  - start: driver/node-1
  - sleep: 25s
  - checkpoint: back
  - delete: pod/a
  - sleep: 12s
  - sleep: 19s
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
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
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
      subPath: x
    - name: tls
      mountPath: /tls
    - name: mem
      mountPath: /mem
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
  - name: mem
    emptyDir:
      medium: Memory
  restartPolicy: Never
