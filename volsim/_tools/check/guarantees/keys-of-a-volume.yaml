apiVersion: volsim/v1
kind: Scenario
metadata: {name: keys-of-a-volume}
spec:
  missing: [secret/absent]
  steps:
    - sleep: 1m
    - note: a volume has the keys that its items name, at their paths, and an optional one may be missing
    - assert: {pod: a, canUse: /data/folder/file}
    - assert: {pod: a, canUse: /data/labels}
    - assert: {pod: a, canUse: /data/inner}
    - note: a pod waits for a key that is not optional
    - assert: {pod: b, status: ContainerCreating}
    - patch: {object: configmap/settings, merge: {data: {second: text, third: null}}}
    - sleep: 3m
    - assert: {pod: b, canUse: /data/file}
    - assert: {pod: a, canUse: /data/optional}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {first: text, third: text}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}, {name: inner, mountPath: /data/inner}]}
  volumes:
    - {name: inner, emptyDir: {}}
    - name: data
      projected:
        sources:
          - configMap: {name: settings, items: [{key: first, path: folder/file}]}
          - configMap: {name: settings, optional: true, items: [{key: second, path: optional}, {key: third, path: removed}]}
          - secret: {name: absent, optional: true}
          - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, configMap: {name: settings, items: [{key: second, path: file}]}}]
