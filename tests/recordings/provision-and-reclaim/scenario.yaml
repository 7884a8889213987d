apiVersion: volsim/v1
kind: Scenario
metadata:
  name: provision-and-reclaim
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: CreateVolume
      code: Internal
      times: 3
  - inject:
      call: DeleteVolume
      code: Unavailable
      times: 1
  - sleep: 5s
  - checkpoint: failing
  - wait:
      pod: a
      status: Running
  - delete: pvc/data
  - sleep: 5s
  - checkpoint: terminating
  - delete: pod/a
  - sleep: 50s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
