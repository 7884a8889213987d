apiVersion: volsim/v1
kind: Scenario
metadata:
  name: hostpath-file-becomes-folder
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - write:
      node: node-1
      path: /mnt/d/a
      text: x
  - write:
      node: node-1
      path: /mnt/d/c
      text: x
  - apply: pod/a
  - apply: pod/c
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - remove:
      node: node-1
      path: /mnt/d/a
  - remove:
      node: node-1
      path: /mnt/d/b
  - remove:
      node: node-1
      path: /mnt/d/c
  - kill:
      pod: a
  - kill:
      pod: b
  - kill:
      pod: c
  - sleep: 8s
  - checkpoint: killed
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 20s
  - sleep: 12s
  deferred:
  - pod/a
  - pod/c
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
      mountPath: /etc/app.conf
  volumes:
  - name: f
    hostPath:
      path: /mnt/d/a
      type: File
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
      mountPath: /etc/app.conf
  volumes:
  - name: f
    hostPath:
      path: /mnt/d/b
      type: FileOrCreate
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
      mountPath: /etc/app.conf
  volumes:
  - name: f
    hostPath:
      path: /mnt/d/c
