apiVersion: volsim/v1
kind: Scenario
metadata: {name: change-during-a-sync}
spec:
  steps:
    - inject: {call: NodePublishVolume, delay: 30s, times: 1}
    - wait: {call: NodePublishVolume}
    - patch: {object: configmap/settings, merge: {data: {second: b}}}
    - sleep: 4m
    - note: a new key reaches a pod that was starting when it was added
    - assert: {pod: a, canUse: /settings/second}
    - delete: pod/a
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
  containers:
    - name: app
      image: busybox
      volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: settings, configMap: {name: settings}}
