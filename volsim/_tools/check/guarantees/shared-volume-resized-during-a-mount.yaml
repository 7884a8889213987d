apiVersion: volsim/v1
kind: Scenario
metadata: {name: shared-volume-resized-during-a-mount}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: net.example.com, kind: network, expand: online}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodePublishVolume, delay: 110s, times: 1}
    - apply: pod/b
    - wait: {call: NodePublishVolume}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 5m
    - note: a node expands a shared volume that has grown while it was being mounted
    - checkpoint: grown
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: net.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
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
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
