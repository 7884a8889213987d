apiVersion: volsim/v1
kind: Scenario
metadata:
  name: provisioned-claim-forced-away-longer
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
  - sleep: 3s
  - delete: pvc/x
  - patch:
      object: pvc/x
      merge:
        metadata:
          finalizers: null
  - sleep: 15s
  - checkpoint: gone
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 90s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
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
  nodeName: node-1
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
