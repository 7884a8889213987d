apiVersion: volsim/v1
kind: Scenario
metadata: {name: deletion-that-is-seen-late}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 10s
    - delay: {site: watch pod, duration: 1m, times: 10}
    - delete: pod/a
    - kill: {pod: a}
    - sleep: 5m
    - note: a pod goes though it has ended before its kubelet hears of its deletion
    - checkpoint: gone
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  restartPolicy: Never
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
