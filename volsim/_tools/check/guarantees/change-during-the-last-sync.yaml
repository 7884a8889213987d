apiVersion: volsim/v1
kind: Scenario
metadata: {name: change-during-the-last-sync}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 10s
    - delay: {site: SyncPod, duration: 3s, times: 1}
    - restart: kubelet/node-1
    - sleep: 3s
    - patch: {object: configmap/settings, merge: {data: {second: b}}}
    - sleep: 4m
    - note: a new key reaches a running pod that was being synced when it was added
    - assert: {pod: a, canUse: /settings/second}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {first: a}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: settings, mountPath: /settings}]}]
  volumes: [{name: settings, configMap: {name: settings}}]
