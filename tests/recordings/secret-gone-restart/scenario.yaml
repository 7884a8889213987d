# A running pod's Secret is deleted, the kubelet restarts, and the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: secret-gone-restart}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - delete: secret/creds
    - sleep: 5s
    - restart: kubelet/node-1
    - sleep: 40s
    - checkpoint: restarted
    - delete: pod/a
    - sleep: 150s
---
apiVersion: v1
kind: Secret
metadata: {name: creds}
stringData: {token: example}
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
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, secret: {secretName: creds}}
