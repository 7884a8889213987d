apiVersion: volsim/v1
kind: Scenario
metadata: {name: container-that-crashes}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - kill: {pod: a}
    - sleep: 30s
    - kill: {pod: a}
    - sleep: 40s
    - kill: {pod: a}
    - sleep: 1m
    - kill: {pod: a}
    - sleep: 30s
    - note: a container that keeps crashing waits longer each time
    - assert: {pod: a, status: CrashLoopBackOff}
    - sleep: 40s
    - note: a container restarts when its back-off is over
    - assert: {pod: a, status: Running}
    - sleep: 15m
    - kill: {pod: a}
    - sleep: 10s
    - note: a container that has run for long restarts at once
    - assert: {pod: a, status: Running}
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: sub}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
