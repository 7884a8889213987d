apiVersion: volsim/v1
kind: Scenario
metadata:
  name: csidriver-deleted-under-inline
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - delete: csidriver/net.example.com
  - sleep: 2s
  - restart: kubelet/node-1
  - sleep: 5s
  - apply: pod/b
  - sleep: 20s
  - checkpoint: missing
  - delete: pod/a
  - delete: pod/b
  - sleep: 25s
  - sleep: 7s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: net.example.com
spec:
  attachRequired: false
  volumeLifecycleModes:
  - Ephemeral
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    csi:
      driver: net.example.com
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    csi:
      driver: net.example.com
