# A node reboots. One pod was deleted while it was off. Another cannot start again for want of its
# Secret, and is deleted later.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: dead-containers-await-collection
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - wait:
      pod: b
      status: Running
      timeout: 60s
  - stop: node/node-1
  - delete: pod/a
  - delete: secret/tls
  - start: node/node-1
  - sleep: 25s
  - checkpoint: rebooted
  - delete: pod/b
  - sleep: 25s
  - checkpoint: deleted
  - wait:
      pod: b
      status: Gone
      timeout: 90s
  - checkpoint: gone
  - sleep: 15s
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
    - name: tmp
      mountPath: /tmp
  volumes:
  - name: tmp
    emptyDir: {}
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
