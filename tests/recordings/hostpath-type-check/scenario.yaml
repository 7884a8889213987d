# A hostPath of type Directory is missing, then made.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: hostpath-type-check}
spec:
  nodes: [{name: node-1, directories: [/data]}]
  steps:
    - sleep: 25s
    - checkpoint: missing
    - mkdir: {node: node-1, path: /data/app}
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, hostPath: {path: /data/app, type: Directory}}
