apiVersion: volsim/v1
kind: Scenario
metadata:
  name: volume-data-emptied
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
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - sleep: 2s
  - write:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-x/vol_data.json
      text: ''
  - write:
      node: node-1
      path: /var/lib/kubelet/plugins/kubernetes.io/csi/net.example.com/56e8e57ca9a0a166daf67b4c244b1b671b5044c3d06e7f2148a376cb3fcd65c7/vol_data.json
      text: ''
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - checkpoint: stuck
  - restart: kubelet/node-1
  - sleep: 25s
  - sleep: 7s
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
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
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
    - name: y
      mountPath: /y
  volumes:
  - name: y
    persistentVolumeClaim:
      claimName: y
