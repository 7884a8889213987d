apiVersion: volsim/v1
kind: Scenario
metadata:
  name: higher-priority-is-placed-first
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 2s
  - apply: pod/high
  - sleep: 4s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - sleep: 10s
  - sleep: 22s
  deferred:
  - pod/high
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
spec:
  unschedulable: true
---
apiVersion: v1
kind: Pod
metadata:
  name: low
  labels:
    app: low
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
---
apiVersion: v1
kind: Pod
metadata:
  name: high
  labels:
    app: high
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
  priorityClassName: system-cluster-critical
