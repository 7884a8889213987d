apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-then-move
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - inject:
      call: NodeExpandVolume
      code: Internal
      node: node-1
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: pending
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - apply: pod/b
  - wait:
      pod: b
      status: Running
  - sleep: 25s
  - sleep: 5s
  deferred:
  - pod/b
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
