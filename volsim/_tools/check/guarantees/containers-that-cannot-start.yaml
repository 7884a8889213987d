apiVersion: volsim/v1
kind: Scenario
metadata: {name: containers-that-cannot-start}
spec:
  nodes: [{name: node-1, directories: [/srv/a, /srv/b, /srv/c]}]
  steps:
    - remove: {node: node-1, path: /srv/a}
    - remove: {node: node-1, path: /srv/b}
    - write: {node: node-1, path: /srv/b, text: a file}
    - remove: {node: node-1, path: /srv/c}
    - apply: pod/a
    - apply: pod/b
    - apply: pod/c
    - apply: pod/d
    - sleep: 100s
    - note: a pod whose subPath or path cannot be had does not start, and its status says why
    - checkpoint: refused
    - mkdir: {node: node-1, path: /srv/a}
    - sleep: 25s
    - note: a container that could not be made is soon tried again
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
    - delete: pod/d
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, hostPath: {path: /srv/a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, hostPath: {path: /srv/b}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /srv/c, type: Directory}}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPathExpr: $(UNSET)}]}]
  volumes: [{name: data, emptyDir: {}}]
