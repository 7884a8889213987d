apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-that-changes}
spec:
  nodes: [{name: node-1, directories: [/srv/data/sub]}]
  steps:
    - wait: {pod: a, status: Running}
    - kill: {pod: a}
    - sleep: 15m
    - remove: {node: node-1, path: /srv/data/sub}
    - mkdir: {node: node-1, path: /srv/data/sub/new}
    - kill: {pod: a}
    - sleep: 15m
    - note: a container that restarts gets its subPath as that is now
    - assert: {pod: a, canUse: /data/new}
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, hostPath: {path: /srv/data}}]
