apiVersion: volsim/v1
kind: Scenario
metadata: {name: secrets-of-a-class}
spec:
  missing: [secret/create, secret/grow, secret/finish]
  steps:
    - apply: pvc/data
    - apply: pod/a
    - sleep: 5s
    - note: a volume is not made without its provisioner's Secret
    - assert: {pod: a, status: Pending}
    - apply: secret/create
    - wait: {pod: a, status: Running, timeout: 5m}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 1m
    - note: a volume is not expanded without the Secret for each part of that
    - checkpoint: asked
    - apply: secret/grow
    - sleep: 4m
    - checkpoint: grown
    - apply: secret/finish
    - sleep: 4m
    - note: a volume is expanded once its Secrets exist
    - checkpoint: finished
    - delete: secret/create
    - delete: pod/a
    - delete: pvc/data
    - sleep: 2m
    - note: a disk is deleted though its provisioner's Secret has gone
    - checkpoint: deleted
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example.com
allowVolumeExpansion: true
parameters:
  csi.storage.k8s.io/provisioner-secret-name: create
  csi.storage.k8s.io/provisioner-secret-namespace: default
  csi.storage.k8s.io/controller-expand-secret-name: grow
  csi.storage.k8s.io/controller-expand-secret-namespace: default
  csi.storage.k8s.io/node-expand-secret-name: finish
  csi.storage.k8s.io/node-expand-secret-namespace: default
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
