apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-expr-from-elsewhere
spec:
  nodes:
  - name: node-1
  steps:
  - sleep: 20s
  - checkpoint: started
  - delete: pod/fields
  - delete: pod/from
  - sleep: 18s
  - sleep: 13s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  DIR: abc
---
apiVersion: v1
kind: Pod
metadata:
  name: fields
  labels:
    app: x
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /a
      subPathExpr: $(SA)/$(IP)/$(L)
    env:
    - name: SA
      valueFrom:
        fieldRef:
          fieldPath: spec.serviceAccountName
    - name: IP
      valueFrom:
        fieldRef:
          fieldPath: status.hostIP
    - name: L
      valueFrom:
        fieldRef:
          fieldPath: metadata.labels['app']
  volumes:
  - name: w
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: from
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /a
      subPathExpr: $(P_DIR)
    envFrom:
    - prefix: P_
      configMapRef:
        name: conf
  volumes:
  - name: w
    emptyDir: {}
