# A class is deleted under a claim that waits for a consumer and under a bound one; a released
# volume is given the policy Delete.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: class-deleted-and-policy-changed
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
      timeout: 40s
  - delete: sc/keep
  - apply: pod/b
  - delete: pod/a
  - delete: pvc/x
  - sleep: 18s
  - checkpoint: no-class
  - apply: sc/keep
  - patch:
      object: pv/pvc-x
      merge:
        spec:
          persistentVolumeReclaimPolicy: Delete
  - sleep: 25s
  - sleep: 7s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: keep
provisioner: disk.example.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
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
  storageClassName: keep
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
  storageClassName: keep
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
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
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
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
