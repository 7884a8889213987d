apiVersion: volsim/v1
kind: Scenario
metadata:
  name: replaced-while-off-ungated
spec:
  featureGates:
    NewVolumeManagerReconstruction: false
    SELinuxMountReadWriteOncePod: false
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 5s
  - stop: node/node-1
  - delete:
      object: pod/a
      force: true
  - apply: pod/b
  - sleep: 5s
  - start: node/node-1
  - sleep: 70s
  deferred:
  - pod/b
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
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
