apiVersion: volsim/v1
kind: Scenario
metadata: {name: host-ports}
spec:
  nodes: [{name: node-1, labels: {zone: a}}]
  steps:
    - wait: {pod: a, status: Running}
    - apply: pod/b
    - sleep: 1m
    - note: the kubelet rejects a pod whose host port another pod has
    - assert: {pod: b, status: NodePorts}
    - restart: kubelet/node-1
    - sleep: 1m
    - note: a pod that was rejected does not take a host port from one that runs
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - apply: pod/c
    - sleep: 1m
    - note: a host port is free once its pod has gone
    - assert: {pod: c, status: Running}
    - delete: pod/b
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, ports: [{containerPort: 80, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, ports: [{containerPort: 80, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, ports: [{containerPort: 80, hostPort: 80}]}]
