apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-that-is-copied}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - note: a pod can write to its volume
    - write: {pod: a, path: /data/file, text: text}
    - delete: pod/a
    - sleep: 1m
    - inject: {call: CreateVolume, delay: 8s, times: 1}
    - apply: pvc/copy
    - sleep: 2s
    - delete: pvc/data
    - sleep: 3s
    - note: a claim stays while it is being copied
    - checkpoint: copying
    - apply: pod/b
    - sleep: 2m
    - note: a copy has the files of its original, which can then go
    - assert: {pod: b, canUse: /data/file}
    - checkpoint: copied
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks, dataSource: {kind: PersistentVolumeClaim, name: data}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: copy}}]
