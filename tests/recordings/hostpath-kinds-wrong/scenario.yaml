# hostPaths of the wrong kind: a folder below a file (a), a file in no folder (b), a subPath of a
# file (c), an untyped path below a file (d), a folder as a file (e).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: hostpath-kinds-wrong
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - write:
      node: node-1
      path: /mnt/d/f
      text: x
  - apply: pod/a
  - apply: pod/b
  - apply: pod/c
  - apply: pod/d
  - apply: pod/e
  - sleep: 15s
  - checkpoint: tried
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - delete: pod/d
  - delete: pod/e
  - sleep: 10s
  - sleep: 23s
  deferred:
  - pod/a
  - pod/b
  - pod/c
  - pod/d
  - pod/e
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
    - name: h
      mountPath: /h
  volumes:
  - name: h
    hostPath:
      path: /mnt/d/f/x
      type: DirectoryOrCreate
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
    - name: h
      mountPath: /h
  volumes:
  - name: h
    hostPath:
      path: /mnt/d/no/f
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
    - name: h
      mountPath: /h
      subPath: x
  volumes:
  - name: h
    hostPath:
      path: /mnt/d/f
      type: File
---
apiVersion: v1
kind: Pod
metadata:
  name: d
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: h
      mountPath: /h
  volumes:
  - name: h
    hostPath:
      path: /mnt/d/f/y
---
apiVersion: v1
kind: Pod
metadata:
  name: e
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: h
      mountPath: /h
  volumes:
  - name: h
    hostPath:
      path: /mnt/d
      type: FileOrCreate
