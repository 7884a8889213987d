apiVersion: volsim/v1
kind: Scenario
metadata:
  name: provisioner-down-then-full
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - stop: provisioner
  - apply: pod/a
  - sleep: 10s
  - checkpoint: down
  - inject:
      call: CreateVolume
      code: ResourceExhausted
      times: 2
  - start: provisioner
  - wait:
      pod: a
      status: Running
  - inject:
      call: CreateVolume
      code: InvalidArgument
      times: 1
  - apply: pvc/logs
  - sleep: 20s
  - sleep: 10s
  deferred:
  - persistentvolumeclaim/logs
  - pod/a
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: at-once
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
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
  name: logs
spec:
  storageClassName: at-once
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
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
