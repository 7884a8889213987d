apiVersion: volsim/v1
kind: Scenario
metadata:
  name: hostpath-devices-and-sockets
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - write:
      node: node-1
      path: /mnt/f
      text: x
  - apply: pod/b
  - sleep: 10s
  - checkpoint: waiting
  - restart: kubelet/node-1
  - sleep: 10s
  - checkpoint: restarted
  - delete:
      object: pod/a
      force: true
  - delete:
      object: pod/b
      force: true
  - delete: pod/c
  - sleep: 15s
  - sleep: 17s
  deferred:
  - pod/b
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
    - name: f
      mountPath: /f
  volumes:
  - name: f
    hostPath:
      path: /mnt/d
      type: Socket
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
    - name: f
      mountPath: /f
  volumes:
  - name: f
    hostPath:
      path: /mnt/f
      type: CharDevice
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: f
      mountPath: /f
  volumes:
  - name: f
    hostPath:
      path: /mnt/none
      type: BlockDevice
