apiVersion: volsim/v1
kind: Scenario
metadata:
  name: subpath-expr-dollars
spec:
  nodes:
  - name: node-1
  steps:
  - sleep: 20s
  - checkpoint: started
  - delete: pod/dots
  - delete: pod/escape
  - delete: pod/value
  - delete: pod/relative
  - sleep: 18s
  - sleep: 13s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  app.ini: x
---
apiVersion: v1
kind: Pod
metadata:
  name: dots
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /a
      subPath: .
    - name: w
      mountPath: /b
      subPath: ./x//y/
    - name: conf
      mountPath: /c
      subPath: ./app.ini
    - name: conf
      mountPath: /d
      subPath: ..data
  volumes:
  - name: w
    emptyDir: {}
  - name: conf
    configMap:
      name: conf
---
apiVersion: v1
kind: Pod
metadata:
  name: escape
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /a
      subPathExpr: $$(NOPE)/x
    - name: w
      mountPath: /b
      subPathExpr: $(OPEN
  volumes:
  - name: w
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: value
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /a
      subPathExpr: $(DIR)
    env:
    - name: UP
      value: /../
    - name: DIR
      value: a$$(UP)b
  volumes:
  - name: w
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: relative
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: data
      subPath: s
  volumes:
  - name: w
    emptyDir: {}
