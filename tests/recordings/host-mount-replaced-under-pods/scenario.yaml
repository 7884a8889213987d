apiVersion: volsim/v1
kind: Scenario
metadata:
  name: host-mount-replaced-under-pods
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d/disk
  steps:
  - mount:
      node: node-1
      path: /mnt/d/disk
  - apply: pod/a
  - apply: pod/b
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - checkpoint: running
  - open:
      as: reader
      pod: a
      path: /d/disk
      cwd: true
  - umount:
      node: node-1
      path: /mnt/d/disk
      lazy: true
  - sleep: 1s
  - checkpoint: unmounted
  - mount:
      node: node-1
      path: /mnt/d/disk
  - sleep: 1s
  - checkpoint: mounted
  - kill:
      pod: b
  - sleep: 8s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - sleep: 11s
  deferred:
  - pod/a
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
    - name: d
      mountPath: /d
      readOnly: true
      mountPropagation: HostToContainer
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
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
    - name: d
      mountPath: /d
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
