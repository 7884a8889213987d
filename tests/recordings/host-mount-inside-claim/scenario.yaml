apiVersion: volsim/v1
kind: Scenario
metadata:
  name: host-mount-inside-claim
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
  - wait:
      pod: b
      status: Running
  - mkdir:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-data/mount/s/cache
  - mount:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-data/mount/s/cache
  - sleep: 11s
  - checkpoint: mounted
  - delete: pod/b
  - sleep: 15s
  - checkpoint: one
  - delete: pod/a
  - sleep: 12s
  - checkpoint: both
  - umount:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-data/mount/s/cache
  - sleep: 50s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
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
  nodeName: node-1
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: s
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
