apiVersion: volsim/v1
kind: Scenario
metadata: {name: empty-dir-that-is-kept}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - note: an emptyDir on disk keeps its files for as long as its pod stays on the node
    - write: {pod: a, path: /data/file, text: text}
    - kill: {pod: a}
    - sleep: 30s
    - restart: kubelet/node-1
    - sleep: 30s
    - restart: node/node-1
    - sleep: 2m
    - assert: {pod: a, canUse: /data/file}
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
