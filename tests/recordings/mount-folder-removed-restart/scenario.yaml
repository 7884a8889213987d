apiVersion: volsim/v1
kind: Scenario
metadata:
  name: mount-folder-removed-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - umount:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-x/mount
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-x/mount
  - stop: driver/node-1
  - restart: kubelet/node-1
  - sleep: 15s
  - delete: pod/a
  - sleep: 20s
  - checkpoint: deleted
  - start: driver/node-1
  - sleep: 30s
  - sleep: 91s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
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
