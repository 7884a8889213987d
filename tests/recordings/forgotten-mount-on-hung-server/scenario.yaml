apiVersion: volsim/v1
kind: Scenario
metadata:
  name: forgotten-mount-on-hung-server
spec:
  drivers:
  - name: net.example.com
    kind: network
  nodes:
  - name: node-1
  steps:
  - inject:
      call: NodePublishVolume
      code: Internal
      effect: true
      volume: pv-1
  - apply: pod/a
  - sleep: 12s
  - delete:
      object: pod/a
      force: true
  - sleep: 15s
  - stop: storage/pv-1
  - sleep: 70s
  - apply: pod/b
  - sleep: 20s
  - checkpoint: hung
  deferred:
  - pod/a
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
    driver: net.example.com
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
    emptyDir: {}
