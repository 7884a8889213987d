apiVersion: volsim/v1
kind: Scenario
metadata:
  name: secret-data-patched
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - patch:
      object: secret/tls
      merge:
        data:
          key: redacted-1
  - sleep: 2s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            rev: '2'
  - sleep: 4s
  - checkpoint: changed
  - kill:
      pod: a
  - sleep: 6s
  - checkpoint: killed
  - kill:
      pod: a
  - sleep: 20s
  - checkpoint: again
  - delete: pod/a
  - sleep: 10s
  - sleep: 21s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-2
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
    - name: v
      mountPath: /key
      subPath: key
  volumes:
  - name: v
    secret:
      secretName: tls
