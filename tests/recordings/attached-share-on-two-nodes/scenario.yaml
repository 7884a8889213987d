apiVersion: volsim/v1
kind: Scenario
metadata:
  name: attached-share-on-two-nodes
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: net.example.com
    kind: network
    attach: true
  steps:
  - wait:
      pod: a
      status: Running
  - inject:
      call: ControllerUnpublishVolume
      code: Unavailable
      node: node-1
  - delete: pod/a
  - sleep: 25s
  - apply: pod/b
  - sleep: 28s
  - checkpoint: both
  - apply: pod/c
  - sleep: 35s
  - checkpoint: wanted-again
  - delete: pod/b
  - sleep: 32s
  - sleep: 2s
  deferred:
  - pod/b
  - pod/c
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-2
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
