apiVersion: volsim/v1
kind: Scenario
metadata:
  name: secret-file-subpath-held-rotated
spec:
  nodes:
  - name: node-1
  steps:
  - wait:
      pod: a
      status: Running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/tls/app/0
  - patch:
      object: secret/tls
      merge:
        stringData:
          tls.crt: redacted-1
  - sleep: 3s
  - patch:
      object: pod/a
      merge:
        metadata:
          annotations:
            rotated: 'yes'
  - sleep: 8s
  - checkpoint: rotated
  - kill:
      pod: a
      container: proxy
  - sleep: 20s
  - checkpoint: proxy
  - kill:
      pod: a
      container: app
  - sleep: 30s
  - checkpoint: app
  - close: h
  - sleep: 35s
  - checkpoint: closed
  - delete: pod/a
  - sleep: 18s
  - sleep: 13s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  tls.crt: redacted-2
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
      mountPath: /etc/tls.crt
      subPath: tls.crt
      readOnly: true
  - name: proxy
    image: busybox
    volumeMounts:
    - name: tls
      mountPath: /etc/tls.crt
      subPath: tls.crt
      readOnly: true
  volumes:
  - name: tls
    secret:
      secretName: tls
