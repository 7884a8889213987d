apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-unknown-reason
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    expand: controller
  steps:
  - wait:
      pod: a
      status: Running
  - patch:
      object: pvc/data
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 2m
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
