apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-that-leaves-its-volume}
spec:
  steps:
    - sleep: 1m
    - note: a subPath that is a symlink out of its volume is refused
    - checkpoint: refused
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: run}]}]
  volumes: [{name: data, hostPath: {path: /var}}]
