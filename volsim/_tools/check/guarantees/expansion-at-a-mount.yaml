apiVersion: volsim/v1
kind: Scenario
metadata: {name: expansion-at-a-mount}
spec:
  steps:
    - sleep: 10s
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 10s
    - apply: pod/reader
    - wait: {pod: reader, status: Running}
    - sleep: 10s
    - delete: pod/reader
    - sleep: 1m
    - inject: {call: NodeExpandVolume, delay: 1s, times: 1}
    - apply: pod/a
    - wait: {call: NodeExpandVolume}
    - inject: {call: NodeExpandVolume, code: Internal}
    - sleep: 5m
    - note: a filesystem is expanded once, at its first mount for writing
    - checkpoint: grown
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: reader}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
