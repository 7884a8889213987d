# A subPath names a key that an optional ConfigMap (a) and a Secret (b) lack. The keys come, and the
# containers restart twice.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: optional-key-subpath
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
  - checkpoint: running
  - apply: configmap/conf
  - patch:
      object: secret/tls
      merge:
        data:
          late: redacted-1
  - sleep: 2s
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 6s
  - checkpoint: first
  - patch:
      object: configmap/conf
      merge:
        data:
          key: null
  - patch:
      object: secret/tls
      merge:
        data:
          late: null
  - sleep: 2s
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 25s
  - checkpoint: second
  - delete: pod/a
  - delete: pod/b
  - sleep: 8s
  - sleep: 23s
  deferred:
  - configmap/conf
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-2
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
      optional: true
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
    - name: tls
      mountPath: /late
      subPath: late
  volumes:
  - name: tls
    secret:
      secretName: tls
