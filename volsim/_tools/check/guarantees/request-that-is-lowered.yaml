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
