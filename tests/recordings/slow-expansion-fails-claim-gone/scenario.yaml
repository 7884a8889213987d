apiVersion: volsim/v1
kind: Scenario
metadata:
  name: slow-expansion-fails-claim-gone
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
  - sleep: 4s
  - inject:
      call: NodeExpandVolume
      delay: 20s
      code: Internal
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 5s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            k: v
  - sleep: 5s
  - delete:
      object: pod/a
      force: true
  - delete: pvc/x
  - sleep: 8s
  - checkpoint: expanding
  - sleep: 40s
  - sleep: 8s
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
