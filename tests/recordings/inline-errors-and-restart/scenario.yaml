apiVersion: volsim/v1
kind: Scenario
metadata:
  name: inline-errors-and-restart
spec:
  nodes:
  - name: node-1
  drivers:
  - name: inline.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
  - inject:
      call: NodePublishVolume
      code: DeadlineExceeded
      effect: true
  - inject:
      call: NodeUnpublishVolume
      code: Internal
  - apply: pod/b
  - sleep: 10s
  - delete: pod/a
  - delete: pod/b
  - sleep: 22s
  - checkpoint: failing
  - stop: kubelet/node-1
  - heal: NodePublishVolume
  - heal: NodeUnpublishVolume
  - sleep: 3s
  - start: kubelet/node-1
  - sleep: 40s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: inline.example.com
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
    - name: i
      mountPath: /i
      subPath: s
  volumes:
  - name: i
    csi:
      driver: inline.example.com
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
    - name: j
      mountPath: /j
  volumes:
  - name: j
    csi:
      driver: inline.example.com
