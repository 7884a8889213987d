# One key of a Secret is mounted by subPath on a node whose root is overlayfs. The pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: overlay-subpath
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/89181
    volsim/fixed-by: "109676"
spec:
  kubernetes: "1.17"
  nodes: [{name: node-1, rootFilesystem: overlay}]
  steps:
    - wait: {pod: test, status: Running}
    - delete: pod/test
    - sleep: 5m
  expect: {verdict: stuck, signature: pods-terminate/overlay-device-number}
---
apiVersion: v1
kind: Secret
metadata: {name: test}
stringData: {somekey: one, someotherkey: two}
---
apiVersion: v1
kind: Pod
metadata: {name: test}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: keys, mountPath: /etc/app/key, subPath: somekey}
  volumes:
    - {name: keys, secret: {secretName: test}}
