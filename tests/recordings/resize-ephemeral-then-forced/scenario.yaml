apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-ephemeral-then-forced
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
  - inject:
      call: NodeExpandVolume
      delay: 20s
  - patch:
      object: pvc/a-v
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 5s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            k: v
  - wait:
      call: NodeExpandVolume
  - delete:
      object: pod/a
      force: true
  - sleep: 10s
  - checkpoint: expanding
  - sleep: 40s
  - sleep: 5s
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
