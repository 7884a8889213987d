apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stage-codes
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: NodeStageVolume
      code: Aborted
      volume: pv-w
  - inject:
      call: NodeStageVolume
      code: ResourceExhausted
      volume: pv-x
  - inject:
      call: NodeStageVolume
      code: FailedPrecondition
      volume: pv-y
  - inject:
      call: NodeStageVolume
      code: Canceled
      volume: pv-z
      effect: true
  - apply: pod/a
  - apply: pod/b
  - apply: pod/c
  - apply: pod/d
  - sleep: 36s
  - checkpoint: failing
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - delete: pod/d
  - sleep: 45s
  deferred:
  - pod/a
  - pod/b
  - pod/c
  - pod/d
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-w
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-w
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: w
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-w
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
    - name: w
      mountPath: /w
  volumes:
  - name: w
    persistentVolumeClaim:
      claimName: w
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
  name: d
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
