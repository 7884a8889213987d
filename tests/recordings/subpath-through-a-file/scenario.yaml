apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-through-a-file
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/w/logs
  - write:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/w/logs
      text: x
  - kill:
      pod: a
  - sleep: 25s
  - checkpoint: blocked
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/w/logs
  - sleep: 35s
  - checkpoint: cleared
  - delete: pod/a
  - sleep: 20s
  - sleep: 11s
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
    - name: w
      mountPath: /logs
      subPath: logs/app
  volumes:
  - name: w
    emptyDir:
      medium: Memory
