# A pod that never restarts fails while a host process holds its subPath. The kubelet restarts, and
# the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: failed-pod-keeps-held-subpath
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
      as: tail
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-data/app/0/log
  - kill:
      pod: a
  - sleep: 20s
  - checkpoint: failed
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 10s
  - close: tail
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
  restartPolicy: Never
