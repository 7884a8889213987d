apiVersion: volsim/v1
kind: Scenario
metadata: {name: attachment-deleted-while-down}
spec:
  kubernetes: '1.23'
  steps:
  - wait: {pod: a, status: Running, timeout: 2m}
  - {stop: node/node-1}
  - {stop: controller-manager}
  - delete: {object: pod/a, force: true}
  - {delete: volumeattachment/pvc-data}
  - {sleep: 20s}
  - {start: controller-manager}
  - {sleep: 10s}
  - {apply: pod/b}
  - {sleep: 5s}
  - {start: node/node-1}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: sc
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
  nodeName: node-1
