# A pod with an inline volume is force-deleted while its kubelet is down, and the one unpublish of
# the restarted kubelet fails.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: orphan-stays-mounted
spec:
  drivers:
  - name: fs.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - inject:
      call: NodeUnpublishVolume
      code: Internal
      times: 1
  - start: kubelet/node-1
  - sleep: 30s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: fs.example.com
spec:
  attachRequired: false
  volumeLifecycleModes:
  - Ephemeral
  - Persistent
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
    - name: inline
      mountPath: /inline
  volumes:
  - name: inline
    csi:
      driver: fs.example.com
