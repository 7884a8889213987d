# A projected volume lacks a Secret, a ConfigMap and a key at once; they come one after another.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: projected-sources-missing
spec:
  steps:
  - sleep: 10s
  - checkpoint: all-missing
  - apply: secret/tls
  - sleep: 10s
  - apply: configmap/conf
  - patch:
      object: configmap/other
      merge:
        data:
          late: x
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - checkpoint: running
  - delete: pod/a
  - sleep: 8s
  - sleep: 24s
  deferred:
  - configmap/conf
  - secret/tls
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: other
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
    - name: all
      mountPath: /all
  volumes:
  - name: all
    projected:
      sources:
      - secret:
          name: tls
      - configMap:
          name: conf
          items:
          - key: key
            path: c
      - configMap:
          name: other
          items:
          - key: late
            path: l
