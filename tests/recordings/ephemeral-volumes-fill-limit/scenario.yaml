apiVersion: volsim/v1
kind: Scenario
metadata:
  name: ephemeral-volumes-fill-limit
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
    maxVolumes: 1
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - apply: pod/b
  - sleep: 25s
  - checkpoint: full
  - delete: pod/a
  - wait:
      pod: b
      status: Running
      timeout: 60s
  - sleep: 25s
  - sleep: 5s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
          storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
          storageClassName: std
