apiVersion: volsim/v1
kind: Scenario
metadata: {name: request-that-is-lowered}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: ControllerExpandVolume, code: OutOfRange}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 100Gi}}}}}
    - sleep: 20s
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - heal: ControllerExpandVolume
    - sleep: 15m
    - note: a claim that asked for too much grows once it asks for less
    - checkpoint: grown
    - inject: {call: NodeExpandVolume, code: Internal}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 4Gi}}}}}
    - sleep: 3m
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 3Gi}}}}}
    - sleep: 5m
    - note: the kubelet gives up a failing expansion once the claim asks for another size
    - checkpoint: given-up
    - heal: NodeExpandVolume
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
