apiVersion: volsim/v1
kind: Scenario
metadata: {name: attachment-passed-over}
spec:
  kubernetes: '1.36'
  steps:
  - {stop: attacher}
  - {apply: pod/a}
  - {sleep: 30s}
  - {apply: csidriver/disk.example.com}
  - {sleep: 4m}
  - {restart: controller-manager}
  - {sleep: 1m}
  - {delete: pod/a}
  - wait: {pod: a, status: Gone}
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
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: false}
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
