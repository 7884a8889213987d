apiVersion: volsim/v1
kind: Scenario
metadata: {name: inline-volume-with-a-group}
spec:
  drivers: [{name: inline.example.com, kind: network, stage: false}]
  volumes: [{name: data, mode: "755"}]
  steps:
    - note: fsGroup is applied to an inline CSI volume that has an fsType
    - wait: {pod: a, status: Running}
    - write: {pod: a, path: /data/file, text: written}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: inline.example.com, fsType: ext4}}]
