apiVersion: volsim/v1
kind: Scenario
metadata:
  name: staging-cleared-by-hand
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
  - inject:
      call: NodeUnstageVolume
      code: Internal
  - delete: pod/a
  - sleep: 12s
  - umount:
      node: node-1
      path: /var/lib/kubelet/plugins/kubernetes.io/csi/disk.example.com/86045ebfb5e9f06e263a5b1f2266c51cabe3bf1ce02867f97a40875867f8371a/globalmount
  - remove:
      node: node-1
      path: /var/lib/kubelet/plugins/kubernetes.io/csi/disk.example.com/86045ebfb5e9f06e263a5b1f2266c51cabe3bf1ce02867f97a40875867f8371a
  - sleep: 35s
  - checkpoint: cleared
  - heal: NodeUnstageVolume
  - apply: pod/a
  - sleep: 30s
  - sleep: 3s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-x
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
  volumeName: pv-x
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
