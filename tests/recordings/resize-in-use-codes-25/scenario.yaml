apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-in-use-codes-25
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - wait:
      pod: b
      status: Running
  - wait:
      pod: c
      status: Running
  - wait:
      pod: d
      status: Running
  - sleep: 3s
  - inject:
      call: NodeExpandVolume
      code: Internal
      volume: pvc-x
  - inject:
      call: NodeExpandVolume
      code: FailedPrecondition
      volume: pvc-y
  - patch:
      object: pvc/w
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/y
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/z
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 4s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            poke: '1'
  - patch:
      object: pod/b
      merge:
        metadata:
          labels:
            poke: '1'
  - patch:
      object: pod/c
      merge:
        metadata:
          labels:
            poke: '1'
  - patch:
      object: pod/d
      merge:
        metadata:
          labels:
            poke: '1'
  - sleep: 20s
  - checkpoint: failing
  - heal: NodeExpandVolume
  - restart: kubelet/node-1
  - sleep: 32s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: w
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: z
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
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
      readOnly: true
