apiVersion: volsim/v1
kind: Scenario
metadata:
  name: resize-ephemeral-and-claim-old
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
  - patch:
      object: pvc/a-v
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 6s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            k: v
  - sleep: 15s
  - checkpoint: synced
  - restart: kubelet/node-1
  - sleep: 35s
  - checkpoint: restarted
  - sleep: 2s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: std
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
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
    - name: x
      mountPath: /x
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
  - name: x
    persistentVolumeClaim:
      claimName: x
  nodeName: node-1
