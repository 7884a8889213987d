apiVersion: volsim/v1
kind: Scenario
metadata:
  name: ephemeral-borrowed-by-second-pod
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
  - apply: pod/b
  - wait:
      pod: b
      status: Running
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
      timeout: 60s
  - sleep: 8s
  - checkpoint: owner-gone
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/b
  - wait:
      pod: b
      status: Gone
      timeout: 60s
  - sleep: 25s
  - sleep: 11s
  deferred:
  - pod/b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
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
    - name: v
      mountPath: /v
  volumes:
  - name: v
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: std
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
  nodeName: node-1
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
    - name: a-v
      mountPath: /a-v
  volumes:
  - name: a-v
    persistentVolumeClaim:
      claimName: a-v
  nodeName: node-1
