# A pod that ignores SIGTERM is force-deleted while its kubelet is down, and made again.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: forced-stubborn-while-down
spec:
  drivers:
  - name: fs.example.com
    kind: network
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
  - start: kubelet/node-1
  - sleep: 20s
  - checkpoint: back
  - sleep: 45s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fs.example.com
    volumeHandle: vol-data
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
    command:
    - sleep
    - '100000'
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
    - name: mem
      mountPath: /mem
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: mem
    emptyDir:
      medium: Memory
  terminationGracePeriodSeconds: 45
