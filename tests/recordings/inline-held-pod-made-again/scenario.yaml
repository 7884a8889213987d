apiVersion: volsim/v1
kind: Scenario
metadata:
  name: inline-held-pod-made-again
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
  - open:
      as: h
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/cache/mount/f
  - delete:
      object: pod/a
      force: true
  - sleep: 8s
  - apply: pod/a
  - sleep: 20s
  - checkpoint: again
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - close: h
  - sleep: 30s
  - checkpoint: closed
  - delete: pod/a
  - sleep: 18s
  - sleep: 13s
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
    - name: cache
      mountPath: /cache
    - name: certs
      mountPath: /certs
      readOnly: true
  volumes:
  - name: cache
    csi:
      driver: inline.example.com
  - name: certs
    csi:
      driver: inline.example.com
      readOnly: true
