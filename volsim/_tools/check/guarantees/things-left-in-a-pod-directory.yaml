apiVersion: volsim/v1
kind: Scenario
metadata: {name: things-left-in-a-pod-directory}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - write: {node: node-1, path: /var/lib/kubelet/pods/<a>/etc-hosts, text: localhost}
    - mkdir: {node: node-1, path: /var/lib/kubelet/pods/<b>/cache}
    - mount: {node: node-1, path: /var/lib/kubelet/pods/<b>/cache}
    - write: {node: node-1, path: /var/lib/kubelet/pods/<b>/cache/file, text: kept}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pvc-data/app/0}
    - remove: {node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pvc-data/app/0}
    - delete: pod/a
    - delete: pod/b
    - sleep: 1m
    - note: pods go though others have used their directories
    - checkpoint: gone
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<b>/cache}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
