apiVersion: volsim/v1
kind: Scenario
metadata: {name: reclaim-policies}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - patch: {object: pv/pvc-data, merge: {spec: {persistentVolumeReclaimPolicy: Retain}}}
    - delete: pvc/data
    - delete: pvc/other
    - sleep: 2m
    - note: a deleted claim and its disk stay while a pod uses them
    - checkpoint: in-use
    - delete: pod/a
    - delete: pod/b
    - sleep: 3m
    - note: a disk is deleted or kept as its volume's reclaim policy now says
    - checkpoint: reclaimed
    - delete: pv/pvc-data
    - sleep: 2m
    - note: a disk that is retained outlives its volume
    - checkpoint: removed
    - patch: {object: pv/pvc-third, merge: {spec: {persistentVolumeReclaimPolicy: Retain}}}
    - delete: pvc/third
    - sleep: 1m
    - patch: {object: pv/pvc-third, merge: {spec: {persistentVolumeReclaimPolicy: Delete}}}
    - sleep: 2m
    - note: a released volume is deleted once its policy says so
    - checkpoint: deleted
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
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: third}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
