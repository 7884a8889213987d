apiVersion: volsim/v1
kind: Scenario
metadata:
  name: named-node-has-port-taken
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 30s
  - apply: pod/b
  - sleep: 6s
  - checkpoint: refused
  - delete: pod/a
  - sleep: 8s
  - apply: pod/c
  - sleep: 6s
  - sleep: 25s
  deferred:
  - pod/b
  - pod/c
---
apiVersion: v1
kind: Pod
metadata:
  name: a
  labels:
    app: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
    ports:
    - containerPort: 80
      hostPort: 8080
  volumes:
  - name: data
    emptyDir: {}
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: b
  labels:
    app: b
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
    ports:
    - containerPort: 80
      hostPort: 8080
  volumes:
  - name: data
    emptyDir: {}
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: c
  labels:
    app: c
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
    ports:
    - containerPort: 80
      hostPort: 8080
  volumes:
  - name: data
    emptyDir: {}
  nodeName: node-1
