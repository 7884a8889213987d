apiVersion: volsim/v1
kind: Scenario
metadata:
  name: key-comes-under-nested-mount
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
  - patch:
      object: configmap/one
      merge:
        data:
          cache: redacted-1
  - patch:
      object: configmap/two
      merge:
        data: null
  - sleep: 2s
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 8s
  - checkpoint: killed
  - patch:
      object: configmap/one
      merge:
        data:
          cache: null
  - sleep: 2s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            rev: '2'
  - sleep: 5s
  - checkpoint: removed
  - delete: pod/a
  - delete: pod/b
  - sleep: 10s
  - sleep: 21s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: one
data:
  more: x
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: two
data:
  more: x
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
      mountPath: /etc/app
    - name: cache
      mountPath: /etc/app/cache
  volumes:
  - name: conf
    configMap:
      name: one
  - name: cache
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /etc/app
    - name: cache
      mountPath: /etc/app/cache
  volumes:
  - name: conf
    configMap:
      name: two
  - name: cache
    emptyDir: {}
