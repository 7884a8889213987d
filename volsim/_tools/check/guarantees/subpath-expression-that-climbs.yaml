apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-expression-that-climbs}
spec:
  steps:
    - sleep: 1m
    - note: a subPathExpr that comes to a path with .. in it is refused
    - assert: {pod: a, status: CreateContainerConfigError}
    - note: a subPathExpr that comes to an absolute path is refused
    - assert: {pod: b, status: CreateContainerConfigError}
    - delete: pod/a
    - delete: pod/b
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      image: busybox
      env: [{name: FOLDER, value: logs/../other}]
      volumeMounts: [{name: data, mountPath: /data, subPathExpr: $(FOLDER)}]
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
    - name: app
      image: busybox
      env: [{name: FOLDER, value: /logs}]
      volumeMounts: [{name: data, mountPath: /data, subPathExpr: $(FOLDER)}]
  volumes: [{name: data, emptyDir: {}}]
