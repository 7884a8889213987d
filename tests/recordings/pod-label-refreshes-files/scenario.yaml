# A label is put on pods with subPaths of a changed ConfigMap (a) and of their own labels (b).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: pod-label-refreshes-files
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - sleep: 5s
  - patch:
      object: configmap/conf
      merge:
        data:
          key: two
  - sleep: 4s
  - checkpoint: changed
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            v: '2'
  - patch:
      object: pod/b
      merge:
        metadata:
          labels:
            v: '2'
  - sleep: 6s
  - checkpoint: labelled
  - kill:
      pod: b
  - sleep: 6s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 8s
  - sleep: 23s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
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
    - name: conf
      mountPath: /key
      subPath: key
  volumes:
  - name: conf
    configMap:
      name: conf
---
apiVersion: v1
kind: Pod
metadata:
  name: b
  labels:
    v: '1'
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: info
      mountPath: /labels
      subPath: labels
  volumes:
  - name: info
    downwardAPI:
      items:
      - path: labels
        fieldRef:
          fieldPath: metadata.labels
