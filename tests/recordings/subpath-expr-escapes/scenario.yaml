apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-expr-escapes
spec:
  steps:
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - sleep: 18s
  - checkpoint: started
  - restart: kubelet/node-1
  - sleep: 22s
  - checkpoint: restarted
  - delete:
      object: pod/a
      force: true
  - delete: pod/b
  - delete: pod/c
  - sleep: 15s
  - sleep: 16s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  dir: abc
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
    - name: work
      mountPath: /work
      subPathExpr: $(DIR)/logs
    env:
    - name: DIR
      value: /var
  volumes:
  - name: work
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
    - name: work
      mountPath: /work
      subPathExpr: $(DIR)/logs
    env:
    - name: DIR
      value: ../x
  volumes:
  - name: work
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: work
      mountPath: /work
      subPathExpr: $(DIR)/logs
    env:
    - name: DIR
      valueFrom:
        configMapKeyRef:
          name: conf
          key: dir
  volumes:
  - name: work
    emptyDir: {}
