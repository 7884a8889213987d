apiVersion: volsim/v1
kind: Scenario
metadata: {name: data-left-in-a-volume-folder}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - mkdir: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/old/mount}
    - write: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/old/mount/file, text: kept}
    - delete: {object: pod/a, force: true}
    - sleep: 2m
    - note: the clean-up after a pod deletes no file from the folder of a volume
    - assert: {pod: b, canUse: /data/<a>/volumes/kubernetes.io~csi/old/mount/file}
    - remove: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/old}
    - apply: pod/c
    - wait: {pod: c, status: Running}
    - mkdir: {node: node-1, path: /var/lib/kubelet/pods/<c>/cache}
    - mount: {node: node-1, path: /var/lib/kubelet/pods/<c>/cache}
    - write: {node: node-1, path: /var/lib/kubelet/pods/<c>/cache/file, text: kept}
    - delete: pod/c
    - sleep: 2m
    - note: the clean-up after a pod does not descend into a mount
    - assert: {pod: b, canUse: /data/<c>/cache/file}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<c>/cache}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, mountPropagation: HostToContainer}]}]
  volumes: [{name: data, hostPath: {path: /var/lib/kubelet/pods}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
