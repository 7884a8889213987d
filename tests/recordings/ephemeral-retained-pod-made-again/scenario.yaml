apiVersion: volsim/v1
kind: Scenario
metadata:
  name: ephemeral-retained-pod-made-again
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - checkpoint: running
  - delete:
      object: pod/a
      force: true
  - apply: pod/a
  - sleep: 35s
  - checkpoint: again
  - delete: pod/a
  - sleep: 25s
  - sleep: 10s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
reclaimPolicy: Retain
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
    - name: data
      mountPath: /data
  volumes:
  - name: data
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: fast
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
