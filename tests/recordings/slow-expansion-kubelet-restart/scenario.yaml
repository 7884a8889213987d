apiVersion: volsim/v1
kind: Scenario
metadata:
  name: slow-expansion-kubelet-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    lock: true
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 4s
  - inject:
      call: NodeExpandVolume
      delay: 30s
      times: 1
  - patch:
      object: pvc/x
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
            k: v
  - sleep: 4s
  - restart: kubelet/node-1
  - apply: pod/b
  - sleep: 20s
  - checkpoint: locked
  - wait:
      pod: b
      status: Running
  - sleep: 15s
  - sleep: 15s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: std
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
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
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
  nodeName: node-1
