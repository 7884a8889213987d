apiVersion: volsim/v1
kind: Scenario
metadata: {name: pod-that-comes-during-a-refused-expansion}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeExpandVolume, code: FailedPrecondition}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 3m
    - apply: pod/b
    - sleep: 1m
    - note: an expansion that is refused in use keeps no other pod from starting
    - assert: {pod: b, status: Running}
    - heal: NodeExpandVolume
    - delete: pod/a
    - delete: pod/b
    - sleep: 1m
    - apply: pod/a
    - sleep: 2m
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
