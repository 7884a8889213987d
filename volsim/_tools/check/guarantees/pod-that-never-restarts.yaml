apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-that-never-restarts}
spec:
  nodes: [{name: node-1, directories: [/srv/data]}]
  steps:
    - remove: {node: node-1, path: /srv/data}
    - apply: pod/a
    - sleep: 20s
    - note: a pod that never restarts runs no container twice, though its node reboots while it starts
    - restart: node/node-1
    - sleep: 20s
    - mkdir: {node: node-1, path: /srv/data}
    - sleep: 1m
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  restartPolicy: Never
  initContainers: [{name: init, image: busybox}]
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, hostPath: {path: /srv/data}}]
