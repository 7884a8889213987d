apiVersion: volsim/v1
kind: Scenario
metadata:
  name: key-link-removed-on-host
spec:
  nodes:
  - name: node-1
  steps:
  - wait:
      pod: a
      status: Running
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~configmap/conf/app.ini
  - patch:
      object: pod/a
      merge:
        metadata:
          annotations:
            touched: a
  - sleep: 5s
  - kill:
      pod: a
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 15s
  - sleep: 16s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  app.ini: x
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
      mountPath: /etc/app.ini
      subPath: app.ini
  volumes:
  - name: conf
    configMap:
      name: conf
