# As scenario.yaml, but the node's root is ext4.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: overlay-subpath/control}
spec:
  kubernetes: "1.17"
  nodes: [{name: node-1, rootFilesystem: ext4}]
  steps:
    - wait: {pod: test, status: Running}
    - delete: pod/test
    - sleep: 5m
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
