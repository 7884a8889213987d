apiVersion: volsim/v1
kind: Scenario
metadata:
  name: moved-root-private-mount
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  nodes:
  - name: node-1
    kubeletRoot: /var/lib/k0s/kubelet
    rootPropagation: private
    directories:
    - /srv
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 5s
  - checkpoint: refused
  - share:
      node: node-1
      path: /
  - wait:
      pod: b
      status: Running
  - restart: kubelet/node-1
  - sleep: 15s
  - checkpoint: running
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - sleep: 25s
  - sleep: 11s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-1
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
      subPath: sub
      mountPropagation: HostToContainer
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
      mountPropagation: HostToContainer
  volumes:
  - name: data
    hostPath:
      path: /srv
