# A pod is force-deleted and made again under its name while a host process holds a file in its
# subPath.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: same-name-while-subpath-held
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - open:
      as: backup
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-data/app/0/log
  - delete:
      object: pod/a
      force: true
  - apply: pod/a
  - sleep: 25s
  - checkpoint: both
  - close: backup
  - sleep: 40s
  - checkpoint: closed
  - delete: pod/a
  - sleep: 30s
  - sleep: 7s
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
      mountPath: /data-logs
      subPath: logs
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
