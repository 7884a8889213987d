# With Bidirectional propagation, each start of a container copies its mounts to the node.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: bidirectional}
spec:
  kubernetes: "1.24"
  steps:
    - wait: {pod: a, status: Running}
    - checkpoint: running
    - kill: {pod: a}
    - sleep: 20s
    - checkpoint: restarted
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      securityContext: {privileged: true}
      volumeMounts:
        - {name: outer, mountPath: /data, mountPropagation: Bidirectional}
        - {name: inner, mountPath: /data/inner}
  volumes:
    - {name: outer, emptyDir: {medium: Memory}}
    - {name: inner, emptyDir: {medium: Memory}}
