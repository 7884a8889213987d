apiVersion: volsim/v1
kind: Scenario
metadata:
  name: unknown-medium
spec:
  steps:
  - sleep: 20s
  - checkpoint: refused
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - sleep: 5s
  - sleep: 25s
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
    - name: scratch
      mountPath: /scratch
  volumes:
  - name: scratch
    emptyDir:
      medium: memory
