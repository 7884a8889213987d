apiVersion: volsim/v1
kind: Scenario
metadata: {name: shared-volume-resized}
spec:
  nodes: [{name: node-1}, {name: node-2}, {name: node-3}]
  drivers: [{name: net.example.com, kind: network, expand: online}]
  steps:
    - sleep: 1m
    - stop: network/node-2
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 2m
    - start: network/node-2
    - sleep: 5m
    - note: each node that writes a shared volume expands it
    - checkpoint: all-nodes
    - inject: {call: ControllerExpandVolume, delay: 5s}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 3Gi}}}}}
    - sleep: 1s
    - delay: {site: update persistentvolumeclaim, duration: 4m, times: 1}
    - sleep: 3m
    - note: no node expands a shared volume before the resizer has handed it over
    - checkpoint: halfway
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
spec: {storageClassName: fast, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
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
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-3
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
