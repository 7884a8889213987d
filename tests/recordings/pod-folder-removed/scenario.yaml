# The whole folder of a running pod with an emptyDir and a ConfigMap is removed on the host; then
# its container restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: pod-folder-removed
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>
  - sleep: 3s
  - checkpoint: removed
  - kill:
      pod: a
  - sleep: 20s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 10s
  - sleep: 21s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: side
    image: busybox
    volumeMounts:
    - name: tmp
      mountPath: /tmp
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
  volumes:
  - name: tmp
    emptyDir: {}
  - name: conf
    configMap:
      name: conf
