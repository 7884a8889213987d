# A pod needs a Secret and a ConfigMap that are only created later.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: secret-comes-late}
spec:
  steps:
    - sleep: 25s
    - checkpoint: waiting
    - apply: secret/tls
    - apply: configmap/conf
    - wait: {pod: a, status: Running}
    - checkpoint: running
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {cert: one}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data: {key: one}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: tls, mountPath: /tls}
        - {name: conf, mountPath: /conf}
        - {name: all, mountPath: /all}
  volumes:
    - {name: tls, secret: {secretName: tls}}
    - {name: conf, configMap: {name: conf}}
    - {name: all, projected: {sources: [{secret: {name: tls}}]}}
