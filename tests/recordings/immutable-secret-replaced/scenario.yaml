# An immutable Secret is replaced under pod a. Pod b needs the new key, and waits until the kubelet
# restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: immutable-secret-replaced
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - delete: secret/tls
  - apply:
      object: secret/tls
      merge:
        stringData:
          late: redacted-1
  - apply: pod/b
  - sleep: 12s
  - checkpoint: replaced
  - restart: kubelet/node-1
  - sleep: 10s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 8s
  - sleep: 23s
  deferred:
  - pod/b
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-2
immutable: true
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
      items:
      - key: late
        path: late
