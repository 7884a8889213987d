# After a kubelet's restart the stage fails for a running pod, whose container then dies. The pod is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deleted-while-remount-fails
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - inject:
      call: NodeStageVolume
      code: Unavailable
  - restart: kubelet/node-1
  - sleep: 20s
  - kill:
      pod: a
  - sleep: 10s
  - checkpoint: dead
  - delete: pod/a
  - sleep: 30s
  - checkpoint: deleted
  - sleep: 100s
  - sleep: 1s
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
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
