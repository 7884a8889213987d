apiVersion: volsim/v1
kind: Scenario
metadata: {name: attach-that-takes-long}
spec:
  steps:
    - stop: attacher
    - apply: pod/a
    - sleep: 150s
    - start: attacher
    - sleep: 1m
    - note: a pod starts soon after its attach, however long that took
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - sleep: 1m
    - inject: {call: ControllerPublishVolume, code: ResourceExhausted}
    - apply: pod/a
    - sleep: 5m
    - note: a pod waits for room on its node, if its driver does not update the node's limit
    - assert: {pod: a, status: ContainerCreating}
    - stop: kubelet/node-1
    - restart: controller-manager
    - sleep: 20s
    - delete: {object: pod/a, force: true}
    - sleep: 2m
    - start: kubelet/node-1
    - sleep: 2m
    - note: an attach that never succeeded is undone, though the controller has restarted since
    - checkpoint: undone
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
