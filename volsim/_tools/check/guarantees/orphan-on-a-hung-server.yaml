apiVersion: volsim/v1
kind: Scenario
metadata: {name: orphan-on-a-hung-server}
spec:
  steps:
    - delay: {site: MarkVolumeAsMounted, duration: 8s, times: 1}
    - sleep: 2s
    - stop: storage/data
    - delete: {object: pod/a, force: true}
    - sleep: 5s
    - apply: pod/b
    - sleep: 1m
    - note: a pod starts though the mount of one that has gone is hung
    - assert: {pod: b, status: Running}
    - start: storage/data
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, nfs: {server: nas, path: /export}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox}]
