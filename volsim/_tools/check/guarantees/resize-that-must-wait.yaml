apiVersion: volsim/v1
kind: Scenario
metadata: {name: resize-that-must-wait}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - stop: registrar/node-1
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 3m
    - note: a resize waits for a driver that is not registered, and shows no error
    - checkpoint: unregistered
    - inject: {call: NodeExpandVolume, code: Internal}
    - start: registrar/node-1
    - sleep: 4m
    - note: an error that may pass leaves a resize in progress
    - checkpoint: failing
    - heal: NodeExpandVolume
    - sleep: 4m
    - delete: pod/a
    - sleep: 1m
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 3Gi}}}}}
    - sleep: 1m
    - apply: pod/b
    - sleep: 3m
    - note: a volume that is mounted read-only is not expanded
    - checkpoint: read-only
    - delete: pod/b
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
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
