# An inline volume cannot be unpublished. Its pod is force-deleted, the kubelet restarts, and the
# driver is mended.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: inline-unpublish-fails-forced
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
  - inject:
      call: NodeUnpublishVolume
      code: Unavailable
  - delete: pod/a
  - sleep: 12s
  - delete:
      object: pod/a
      force: true
  - sleep: 5s
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - heal: NodeUnpublishVolume
  - sleep: 45s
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
      mountPath: /inline-x
      subPath: x
  volumes:
  - name: inline
    csi:
      driver: fs.example.com
