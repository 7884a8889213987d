# A pod that cannot start after a reboot is deleted, and its kubelet restarts before the container
# GC.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: lost-containers-then-kubelet-restart
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - sleep: 25s
  - delete: secret/tls
  - restart: node/node-1
  - sleep: 15s
  - delete: pod/a
  - sleep: 15s
  - checkpoint: deleted
  - restart: kubelet/node-1
  - sleep: 25s
  - sleep: 11s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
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
    - name: tls
      mountPath: /tls
  volumes:
  - name: tls
    secret:
      secretName: tls
