apiVersion: volsim/v1
kind: Scenario
metadata:
  name: file-mounted-inside-configmap
spec:
  steps:
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - sleep: 15s
  - checkpoint: started
  - restart: kubelet/node-1
  - sleep: 22s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 20s
  - sleep: 11s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  app.conf: one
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
    - name: conf
      mountPath: /etc/app
    - name: tls
      mountPath: /etc/app/key
      subPath: key
  volumes:
  - name: conf
    configMap:
      name: conf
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
    - name: conf
      mountPath: /etc/app
    - name: tls
      mountPath: /etc/app/app.conf
      subPath: key
  volumes:
  - name: conf
    configMap:
      name: conf
  - name: tls
    secret:
      secretName: tls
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
    - name: conf
      mountPath: /etc/app
    - name: tls
      mountPath: /etc/app/tls
  volumes:
  - name: conf
    configMap:
      name: conf
  - name: tls
    secret:
      secretName: tls
