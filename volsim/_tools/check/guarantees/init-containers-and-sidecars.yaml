apiVersion: volsim/v1
kind: Scenario
metadata: {name: init-containers-and-sidecars}
spec:
  steps:
    - sleep: 1m
    - kill: {pod: a, container: proxy}
    - kill: {pod: a, container: other}
    - kill: {pod: b, container: other}
    - sleep: 1m
    - note: containers restart as their pod's policy says, beside those that run
    - checkpoint: restarted
    - restart: kubelet/node-1
    - sleep: 1m
    - restart: node/node-1
    - sleep: 2m
    - note: after a reboot a pod runs again, unless it never restarts
    - checkpoint: rebooted
    - delete: pod/a
    - sleep: 20s
    - note: a sidecar has the pod's grace period in which to stop
    - assert: {pod: a, status: Terminating}
    - sleep: 40s
    - note: a pod goes when its grace period has ended
    - checkpoint: gone
    - delete: pod/b
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  initContainers:
    - {name: first, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
    - {name: proxy, image: busybox, restartPolicy: Always, command: [sleep, 1d]}
    - {name: second, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
    - {name: other, image: busybox, volumeMounts: [{name: data, mountPath: /data, readOnly: true}]}
  volumes: [{name: data, emptyDir: {medium: Memory}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  restartPolicy: Never
  initContainers:
    - {name: first, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
    - {name: proxy, image: busybox, restartPolicy: Always, command: [sleep, 1d]}
    - {name: second, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
    - {name: other, image: busybox, volumeMounts: [{name: data, mountPath: /data, readOnly: true}]}
  volumes: [{name: data, emptyDir: {medium: Memory}}]
