# The labels of a pod change while a host process holds its subPath of them open; then its container
# restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: downward-subpath-held
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volume-subpaths/info/app/0
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            v: '2'
  - sleep: 4s
  - kill:
      pod: a
  - sleep: 8s
  - checkpoint: held
  - close: h
  - sleep: 25s
  - checkpoint: closed
  - delete: pod/a
  - sleep: 8s
  - sleep: 23s
---
apiVersion: v1
kind: Pod
metadata:
  name: a
  labels:
    v: '1'
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: info
      mountPath: /labels
      subPath: labels
  volumes:
  - name: info
    downwardAPI:
      items:
      - path: labels
        fieldRef:
          fieldPath: metadata.labels
