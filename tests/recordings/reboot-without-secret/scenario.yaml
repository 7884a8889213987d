# A node reboots after a Secret was deleted, under pods that restart always (a), never (b), and that
# have an init container (c).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-without-secret
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - delete: secret/tls
  - restart: node/node-1
  - sleep: 25s
  - checkpoint: rebooted
  - apply: secret/tls
  - sleep: 20s
  - checkpoint: back
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 12s
  - sleep: 19s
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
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
  restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: tls
      mountPath: /key
      subPath: key
  volumes:
  - name: tls
    secret:
      secretName: tls
  initContainers:
  - name: setup
    image: busybox
    volumeMounts:
    - name: tls
      mountPath: /tls
