apiVersion: volsim/v1
kind: Scenario
metadata: {name: disk-written-in-a-pod}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: attacher
    - restart: kubelet/node-1
    - sleep: 1m
    - stop: registrar/node-2
    - delete: pod/a
    - wait: {call: ControllerUnpublishVolume}
    - restart: controller-manager
    - apply: pod/b
    - sleep: 1m
    - start: registrar/node-2
    - sleep: 5m15s
    - note: a disk that has no PersistentVolume moves to another node
    - checkpoint: moved
    - delete: pod/b
    - sleep: 30s
    - note: a disk that has no PersistentVolume is detached as soon as its pod has gone
    - checkpoint: detached
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, gcePersistentDisk: {pdName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, gcePersistentDisk: {pdName: data}}]
