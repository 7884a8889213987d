apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-expression-that-climbs}
spec:
  steps:
    - sleep: 1m
    - note: a subPathExpr that comes to a path with .. in it is refused
    - assert: {pod: a, status: CreateContainerConfigError}
    - delete: pod/a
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
