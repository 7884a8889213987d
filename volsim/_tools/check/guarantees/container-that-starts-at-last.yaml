apiVersion: volsim/v1
kind: Scenario
metadata: {name: container-that-starts-at-last}
spec:
  nodes: [{name: node-1, directories: [/srv/a]}]
  steps:
    - remove: {node: node-1, path: /srv/a}
    - apply: pod/a
    - sleep: 8m
    - mkdir: {node: node-1, path: /srv/a}
    - wait: {pod: a, status: Running}
    - sleep: 10s
    - kill: {pod: a}
    - sleep: 10s
    - note: a container's status forgets a failure that is over
    - assert: {pod: a, status: Error}
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  restartPolicy: Never
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, hostPath: {path: /srv/a}}]
