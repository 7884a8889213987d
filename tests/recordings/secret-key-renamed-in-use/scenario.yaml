apiVersion: volsim/v1
kind: Scenario
metadata:
  name: secret-key-renamed-in-use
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
  - patch:
      object: secret/tls
      merge:
        data:
          key: null
  - sleep: 2s
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 15s
  - checkpoint: killed
  - patch:
      object: secret/tls
      merge:
        stringData:
          key: redacted-1
  - sleep: 25s
  - checkpoint: back
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - sleep: 11s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-2
  cert: redacted-3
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
      items:
      - key: key
        path: tls.key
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
    - name: all
      mountPath: /tls.key
      subPath: tls.key
  volumes:
  - name: all
    projected:
      sources:
      - secret:
          name: tls
          items:
          - key: key
            path: tls.key
