apiVersion: volsim/v1
kind: Scenario
metadata: {name: claims-deleted-while-disks-are-made}
spec:
  steps:
    - inject: {call: CreateVolume, code: DeadlineExceeded, effect: true, times: 3}
    - apply: pvc/timed-out
    - sleep: 500ms
    - delete: pvc/timed-out
    - sleep: 2m
    - inject: {call: CreateVolume, code: Unavailable, effect: true, times: 3}
    - apply: pvc/hung-up
    - sleep: 500ms
    - delete: pvc/hung-up
    - sleep: 2m
    - inject: {call: CreateVolume, code: Canceled, effect: true, times: 3}
    - apply: pvc/canceled
    - sleep: 500ms
    - delete: pvc/canceled
    - sleep: 2m
    - note: a disk that may have been made is deleted, though its claim has gone
    - checkpoint: deleted
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: timed-out}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: hung-up}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: canceled}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
