apiVersion: volsim/v1
kind: Scenario
metadata:
  name: driver-restart-during-slow-calls
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: c
      status: Running
  - inject:
      call: NodeStageVolume
      code: OK
      volume: pv-x
      delay: 40s
      times: 1
  - inject:
      call: NodePublishVolume
      code: OK
      volume: pv-y
      delay: 40s
      times: 1
  - inject:
      call: NodeUnpublishVolume
      code: OK
      volume: pv-z
      delay: 40s
      times: 1
  - apply: pod/a
  - apply: pod/b
  - delete: pod/c
  - sleep: 22s
  - stop: driver/node-1
  - sleep: 2s
  - delete: pod/a
  - sleep: 18s
  - checkpoint: down
  - start: driver/node-1
  - sleep: 55s
  deferred:
  - pod/a
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-z
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-z
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: z
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-z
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
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: y
      mountPath: /y
  volumes:
  - name: y
    persistentVolumeClaim:
      claimName: y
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
    - name: z
      mountPath: /z
  volumes:
  - name: z
    persistentVolumeClaim:
      claimName: z
