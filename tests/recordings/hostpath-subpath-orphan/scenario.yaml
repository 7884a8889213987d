# A pod with a subPath of a hostPath is force-deleted while its kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: hostpath-subpath-orphan}
spec:
  nodes: [{name: node-1, directories: [/data]}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: kubelet/node-1
    - delete: {object: pod/a, force: true}
    - sleep: 5s
    - start: kubelet/node-1
    - sleep: 60s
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
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, hostPath: {path: /data}}
