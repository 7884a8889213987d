apiVersion: volsim/v1
kind: Scenario
metadata:
  name: nested-mount-point-removed
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - checkpoint: running
  - remove:
      node: node-1
      path: /mnt/d/cache
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~empty-dir/work/tls
  - sleep: 2s
  - checkpoint: removed
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 8s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 15s
  - sleep: 16s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: cache
      mountPath: /d/cache
    - name: d
      mountPath: /d
  volumes:
  - name: d
    hostPath:
      path: /mnt/d
  - name: cache
    emptyDir:
      medium: Memory
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: work
      mountPath: /work
    - name: tls
      mountPath: /work/tls
  volumes:
  - name: work
    emptyDir: {}
  - name: tls
    secret:
      secretName: tls
