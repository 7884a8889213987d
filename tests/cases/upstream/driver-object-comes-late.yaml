# A CSIDriver that needs no attach comes while the pod waits for one.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: driver-object-comes-late}
spec:
  kubernetes: '1.18'
  steps:
  - {stop: attacher}
  - {apply: pod/a}
  - {sleep: 3m}
  - {apply: csidriver/mock.example.com}
  - {sleep: 10m}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: mock.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources:
    requests: {storage: 1Gi}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: mock.example.com}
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
