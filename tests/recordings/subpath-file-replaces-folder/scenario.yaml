# A subPath was made as a folder, since its file was missing. The file is put there, the container
# restarts, and so does the kubelet.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-file-replaces-folder
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 2s
  - remove:
      node: node-1
      path: /mnt/d/x
  - write:
      node: node-1
      path: /mnt/d/x
      text: x
  - kill:
      pod: a
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 8s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 8s
  - sleep: 23s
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
      mountPath: /x
      subPath: x
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
      type: Directory
