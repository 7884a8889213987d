apiVersion: volsim/v1
kind: Scenario
metadata:
  name: needless-node-expansion
spec:
  nodes:
  - name: node-1
  drivers:
  - name: share.example.com
    kind: network
    expand: unneeded
  steps:
  - inject:
      call: NodeExpandVolume
      code: Unimplemented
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
provisioner: share.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteMany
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
