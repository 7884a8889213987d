apiVersion: volsim/v1
kind: Scenario
metadata:
  name: secret-of-stopping-pod
spec:
  steps:
  - wait:
      pod: a
      status: Running
  - delete: pod/a
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: stopping
  - sleep: 50s
  - sleep: 2s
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
  terminationGracePeriodSeconds: 40
  containers:
  - name: app
    image: busybox
    command:
    - sleep
    - '100000'
    volumeMounts:
    - name: tls
      mountPath: /tls
  volumes:
  - name: tls
    secret:
      secretName: tls
