# The kubelet restarts under a pod with a subPath of its own annotations.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: downward-annotations-restart
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - checkpoint: running
  - restart: kubelet/node-1
  - sleep: 12s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 8s
  - sleep: 23s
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
    - name: info
      mountPath: /notes
      subPath: notes
  volumes:
  - name: info
    downwardAPI:
      items:
      - path: notes
        fieldRef:
          fieldPath: metadata.annotations
