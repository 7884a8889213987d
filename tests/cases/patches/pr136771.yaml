apiVersion: volsim/v1
kind: Scenario
metadata: {name: pr136771}
spec:
  kubernetes: "1.34"
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnstageVolume, code: Internal, times: 3}
    - delete: pod/a
    - wait: {call: NodeUnstageVolume}
    - restart: kubelet/node-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: one}}]
