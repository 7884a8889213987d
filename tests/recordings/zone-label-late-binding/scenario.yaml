apiVersion: volsim/v1
kind: Scenario
metadata:
  name: zone-label-late-binding
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: z1
  steps:
  - sleep: 30s
  - checkpoint: settled
  - sleep: 11s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: late
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-a
  labels:
    topology.kubernetes.io/zone: z2
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-a
  storageClassName: late
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: late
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
