# The node has /data, but not /data/app. The pod never starts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: never-starts}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1, directories: [/data]}]
  steps:
    - wait: {pod: web, status: Running}
    - assert: {pod: web, canUse: /var/log/app}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /var/log/app, subPath: logs}
  volumes:
    - name: data
      hostPath:
        path: /data/app
        type: ""
