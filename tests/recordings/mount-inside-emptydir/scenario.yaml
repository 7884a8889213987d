# Something is mounted inside an emptyDir from the host, and unmounted only after the pod is
# deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: mount-inside-emptydir}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - mount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/data/inner}
    - delete: pod/a
    - sleep: 25s
    - checkpoint: mounted
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/data/inner}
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
    - {name: data, emptyDir: {}}
