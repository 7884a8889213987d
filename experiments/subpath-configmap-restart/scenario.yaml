# A ConfigMap key is mounted by subPath. The ConfigMap changes, and then the container exits.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-configmap-restart
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/68211
    volsim/fixed-by: "89629"
    volsim/message: "no such file or directory"
spec:
  kubernetes: "1.18"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: configmap/conf, merge: {data: {app.conf: new}}}
    - sleep: 2m
    - kill: {pod: a}
  expect: {verdict: stuck, signature: pods-start/unlinked-source}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data: {app.conf: old}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /etc/app.conf, subPath: app.conf}
  volumes:
    - {name: data, configMap: {name: conf}}
