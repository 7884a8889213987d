apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deleted-while-off
spec:
  drivers:
  - name: fs.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 5s
  - stop: node/node-1
  - delete: pod/a
  - inject:
      call: NodePublishVolume
      code: Internal
  - sleep: 5s
  - start: node/node-1
  - sleep: 40s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fs.example.com
    volumeHandle: vol-1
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
