apiVersion: volsim/v1
kind: Scenario
metadata: {name: glusterfs-stray-files}
spec:
  kubernetes: '1.20'
  steps:
  - wait: {pod: a, status: Running, timeout: 2m}
  - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~glusterfs/v}
  - write: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~glusterfs/v/f,
      text: x}
  - {delete: pod/a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: v}
spec:
  storageClassName: ''
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  glusterfs: {endpoints: g, path: v}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: ''
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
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
