apiVersion: volsim/v1
kind: Scenario
metadata:
  name: sidecar-cannot-be-made
spec:
  nodes:
  - name: node-1
  steps:
  - sleep: 20s
  - checkpoint: failing
  - mkdir:
      node: node-1
      path: /mnt/d
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - checkpoint: running
  - kill:
      pod: a
      container: side
  - sleep: 6s
  - checkpoint: killed
  - delete: pod/a
  - sleep: 10s
  - sleep: 21s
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
    volumeMounts: []
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
  initContainers:
  - name: side
    image: busybox
    restartPolicy: Always
    volumeMounts:
    - name: d
      mountPath: /logs
      subPath: logs
