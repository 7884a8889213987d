# A ConfigMap key is mounted by subPath. The ConfigMap changes, then the container restarts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: configmap-update-restart}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: configmap/conf, merge: {data: {key: two}}}
    - sleep: 100s
    - checkpoint: updated
    - kill: {pod: a}
    - sleep: 60s
    - checkpoint: killed
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data: {key: one}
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
        - {name: conf, mountPath: /etc/key, subPath: key}
  volumes:
    - {name: conf, configMap: {name: conf}}
