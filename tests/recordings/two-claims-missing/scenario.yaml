# A pod lacks two claims, and has a Secret and an unused volume whose ConfigMap is missing. It is
# deleted while it waits.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: two-claims-missing
spec:
  missing:
  - pvc/one
  - pvc/two
  - configmap/conf
  steps:
  - sleep: 20s
  - checkpoint: waiting
  - delete: pod/a
  - sleep: 20s
  - sleep: 11s
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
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
    - name: one
      mountPath: /one
    - name: two
      mountPath: /two
    - name: tls
      mountPath: /tls
  volumes:
  - name: two
    persistentVolumeClaim:
      claimName: two
  - name: one
    persistentVolumeClaim:
      claimName: one
  - name: tls
    secret:
      secretName: tls
  - name: unused
    configMap:
      name: conf
