# One key of a ConfigMap is mounted by subPath. The ConfigMap changes, and later the container crashes.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: config}
spec:
  kubernetes: "1.18"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web, status: Running}
    - patch: {object: configmap/settings, merge: {data: {app.conf: new}}}
    - sleep: 2m
    - kill: {pod: web}
    - sleep: 1m
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {app.conf: old}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: settings, mountPath: /etc/app.conf, subPath: app.conf}
  volumes:
    - {name: settings, configMap: {name: settings}}
