apiVersion: volsim/v1
kind: Scenario
metadata: {name: request-raised-after-a-refusal}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeExpandVolume, code: FailedPrecondition}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 2m
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 3Gi}}}}}
    - note: an expansion that is refused in use is not tried on and on when the claim asks for more
    - sleep: 2m
    - heal: NodeExpandVolume
    - delete: pod/a
    - sleep: 1m
    - apply: pod/a
    - sleep: 2m
    - assert: {pod: a, status: Running}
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
