apiVersion: volsim/v1
kind: Scenario
metadata:
  name: affinity-terms-need-one-pod
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db
      status: Running
      timeout: 30s
  - wait:
      pod: cache
      status: Running
      timeout: 30s
  - apply: pod/web
  - sleep: 8s
  - sleep: 23s
  deferred:
  - pod/web
---
apiVersion: v1
kind: Pod
metadata:
  name: db
  labels:
    app: db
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
---
apiVersion: v1
kind: Pod
metadata:
  name: cache
  labels:
    app: cache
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
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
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
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels:
            app: db
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels:
            app: cache
