apiVersion: volsim/v1
kind: Scenario
metadata: {name: migrated-disk-in-a-pod}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - wait: {pod: a, status: Running}
    - note: an in-tree disk that is written in a pod keeps its files through its CSI driver
    - write: {pod: a, path: /data/file, text: text}
    - restart: kubelet/node-1
    - sleep: 1m
    - delete: pod/a
    - apply: pod/b
    - sleep: 3m
    - assert: {pod: b, canUse: /data/file}
    - delete: pod/b
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, cinder: {volumeID: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, cinder: {volumeID: data}}]
