apiVersion: volsim/v1
kind: Scenario
metadata:
  name: staging-unmounted-then-restart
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
  - sleep: 2s
  - umount:
      node: node-1
      path: /var/lib/kubelet/plugins/kubernetes.io/csi/pv/pv-x/globalmount
  - apply: pod/b
  - sleep: 20s
  - checkpoint: failing
  - restart: kubelet/node-1
  - sleep: 30s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 30s
  - sleep: 6s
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
