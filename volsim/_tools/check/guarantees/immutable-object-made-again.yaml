apiVersion: volsim/v1
kind: Scenario
metadata: {name: immutable-object-made-again}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
    - sleep: 2m
    - delete: configmap/settings
    - apply: {object: configmap/settings, merge: {data: {second: b}}}
    - apply: pod/b
    - sleep: 2m
    - note: an immutable ConfigMap is read anew once no pod of the node has used it
    - assert: {pod: b, canUse: /data/second}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
immutable: true
data: {first: a}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, configMap: {name: settings}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, configMap: {name: settings}}]
