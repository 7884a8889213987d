apiVersion: volsim/v1
kind: Scenario
metadata: {name: mounts-undone-by-hand}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - wait: {pod: c, status: Running}
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~nfs/data}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~nfs/data}
    - remove: {node: node-1, path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~nfs/data}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<c>/volumes/kubernetes.io~csi/pvc-data/mount}
    - remove: {node: node-1, path: /var/lib/kubelet/pods/<c>/volumes/kubernetes.io~csi/pvc-data/mount}
    - sleep: 1m
    - note: a pod goes though its volume has been unmounted for it
    - checkpoint: gone
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, nfs: {server: nas, path: /a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, nfs: {server: nas, path: /b}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
