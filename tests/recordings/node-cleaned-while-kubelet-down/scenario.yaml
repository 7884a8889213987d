apiVersion: volsim/v1
kind: Scenario
metadata:
  name: node-cleaned-while-kubelet-down
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 12s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - umount:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-x/mount
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>
  - start: kubelet/node-1
  - apply: pod/b
  - sleep: 50s
  - checkpoint: moved
  - delete: pod/b
  - sleep: 28s
  - sleep: 10s
  deferred:
  - pod/b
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-2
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
