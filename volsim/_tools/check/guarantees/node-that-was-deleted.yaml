apiVersion: volsim/v1
kind: Scenario
metadata: {name: node-that-was-deleted}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - restart: kubelet/node-1
    - sleep: 30s
    - delete: node/node-1
    - sleep: 3m
    - apply: pod/b
    - sleep: 1m
    - note: a running kubelet does not make its deleted Node again
    - assert: {pod: b, status: Pending}
    - restart: kubelet/node-1
    - sleep: 2m
    - note: a kubelet that starts registers its Node
    - assert: {pod: b, status: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
