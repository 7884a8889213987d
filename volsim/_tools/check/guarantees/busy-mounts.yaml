apiVersion: volsim/v1
kind: Scenario
metadata: {name: busy-mounts}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - wait: {pod: c, status: Running}
    - wait: {pod: d, status: Running}
    - mkdir: {node: node-1, path: /var/lib/kubelet/pods/<d>/volumes/kubernetes.io~empty-dir/data/inner}
    - mount: {node: node-1, path: /var/lib/kubelet/pods/<d>/volumes/kubernetes.io~empty-dir/data/inner}
    - open: {as: one, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/data, cwd: true}
    - open: {as: two, node: node-1, path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~nfs/data, cwd: true}
    - open: {as: three, node: node-1, path: /var/lib/kubelet/pods/<c>/volume-subpaths/data/app/0, cwd: true}
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
    - delete: pod/d
    - sleep: 1m
    - close: one
    - close: two
    - close: three
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<d>/volumes/kubernetes.io~empty-dir/data/inner}
    - sleep: 3m
    - note: a pod goes once its mounts are no longer busy
    - checkpoint: gone
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {medium: Memory}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, nfs: {server: nas, path: /data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {medium: Memory}}]
