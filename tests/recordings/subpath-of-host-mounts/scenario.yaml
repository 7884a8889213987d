# A hostPath has a mount below a subPath (a), and gets one at a subPath while the pod runs (b),
# whose container then restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-of-host-mounts
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - mkdir:
      node: node-1
      path: /mnt/d/x/in
  - mount:
      node: node-1
      path: /mnt/d/x/in
  - apply: pod/a
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - checkpoint: running
  - mount:
      node: node-1
      path: /mnt/d/y
  - sleep: 1s
  - checkpoint: covered
  - kill:
      pod: b
  - sleep: 6s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 15s
  - sleep: 16s
  deferred:
  - pod/a
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: d
      mountPath: /d
      subPath: x
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
      type: Directory
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: d
      mountPath: /d
      subPath: y
      mountPropagation: HostToContainer
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
      type: Directory
