apiVersion: volsim/v1
kind: Scenario
metadata: {name: grace-periods}
spec:
  steps:
    - sleep: 1m
    - delete: pod/a
    - delete: {object: pod/b, force: true}
    - sleep: 45s
    - note: a container that ignores SIGTERM keeps its volume for its grace period, unless its pod is force-deleted
    - assert: {pod: a, canUse: /data}
    - checkpoint: stopping
    - delete: pod/c
    - sleep: 5h
    - note: a container keeps its volume through a grace period of hours
    - assert: {pod: c, canUse: /data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  terminationGracePeriodSeconds: 120
  containers: [{name: app, image: busybox, command: [sleep, 1d], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  terminationGracePeriodSeconds: 600
  containers: [{name: app, image: busybox, command: [sleep, 1d], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: b}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  terminationGracePeriodSeconds: 21600
  containers: [{name: app, image: busybox, command: [sleep, 1d], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]
