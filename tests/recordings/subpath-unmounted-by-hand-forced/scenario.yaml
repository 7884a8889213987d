apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-unmounted-by-hand-forced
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
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-x/app/0/log
  - delete: pod/a
  - sleep: 18s
  - checkpoint: stuck
  - delete:
      object: pod/a
      force: true
  - umount:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-x/app/0
      lazy: true
  - sleep: 45s
  - checkpoint: freed
  - apply: pod/a
  - sleep: 30s
  - sleep: 17s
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
      subPath: s
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
