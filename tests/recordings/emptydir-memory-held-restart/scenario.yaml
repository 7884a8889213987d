apiVersion: volsim/v1
kind: Scenario
metadata:
  name: emptydir-memory-held-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/m/f
  - open:
      as: g
      node: node-1
      cwd: true
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~secret/s
  - delete: pod/a
  - sleep: 15s
  - checkpoint: held
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - close: h
  - close: g
  - wait:
      pod: a
      status: Gone
      timeout: 60s
  - sleep: 10s
  - sleep: 20s
---
apiVersion: v1
kind: Secret
metadata:
  name: s
stringData:
  k: redacted-1
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: m
      mountPath: /m
    - name: s
      mountPath: /s
  volumes:
  - name: m
    emptyDir:
      medium: Memory
  - name: s
    secret:
      secretName: s
  nodeName: node-1
