apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-pods-are-not-spread
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 30s
  - wait:
      pod: b
      status: Running
      timeout: 30s
  - wait:
      pod: c
      status: Running
      timeout: 30s
  - apply: job/work
  - sleep: 8s
  - sleep: 22s
  missing:
  - configmap/absent
  deferred:
  - job/work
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
  volumes:
  - name: data
    emptyDir: {}
  nodeName: node-1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  template:
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
      volumes:
      - name: data
        configMap:
          name: absent
      restartPolicy: Never
  parallelism: 2
  completions: 2
