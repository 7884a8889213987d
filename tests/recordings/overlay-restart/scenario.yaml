# A pod with a Secret's file as a subPath, on an overlay root, is force-deleted while its kubelet
# is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: overlay-restart}
spec:
  nodes: [{name: node-1, rootFilesystem: overlay}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - stop: kubelet/node-1
    - delete: {object: pod/a, force: true}
    - sleep: 5s
    - start: kubelet/node-1
    - sleep: 70s
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {app: key}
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
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, secret: {secretName: tls}}
