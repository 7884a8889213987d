# A node reboots under pods whose init container is done and whose main container cannot be made:
# one never restarts (a), one on failure (b).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: never-pod-rebooted-in-init
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt
  steps:
  - sleep: 12s
  - checkpoint: waiting
  - restart: node/node-1
  - sleep: 6s
  - mkdir:
      node: node-1
      path: /mnt/late
  - sleep: 30s
  - checkpoint: rebooted
  - delete: pod/a
  - delete: pod/b
  - sleep: 10s
  - sleep: 21s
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
      subPath: x
    - name: mem
      mountPath: /mem
  volumes:
  - name: h
    hostPath:
      path: /mnt/late
  - name: mem
    emptyDir:
      medium: Memory
  initContainers:
  - name: setup
    image: busybox
    volumeMounts:
    - name: mem
      mountPath: /mem
  restartPolicy: Never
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
      subPath: x
    - name: mem
      mountPath: /mem
  volumes:
  - name: h
    hostPath:
      path: /mnt/late
  - name: mem
    emptyDir:
      medium: Memory
  initContainers:
  - name: setup
    image: busybox
    volumeMounts:
    - name: mem
      mountPath: /mem
  restartPolicy: OnFailure
