# A container is killed three times in a row.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: crash-loop}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - kill: {pod: a}
    - sleep: 5s
    - kill: {pod: a}
    - sleep: 5s
    - checkpoint: backing-off
    - wait: {pod: a, status: Running}
    - kill: {pod: a}
    - sleep: 5s
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {cert: one}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: tls, mountPath: /tls}
  volumes:
    - {name: tls, secret: {secretName: tls}}
