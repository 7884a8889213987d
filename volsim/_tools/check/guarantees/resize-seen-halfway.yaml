apiVersion: volsim/v1
kind: Scenario
metadata: {name: resize-seen-halfway}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 3m
    - inject: {call: ControllerExpandVolume, delay: 5s}
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 3Gi}}}}}
    - sleep: 1s
    - delay: {site: update persistentvolumeclaim, duration: 3m, times: 1}
    - note: a resize ends though the kubelet sees the volume's new size before the claim's status
    - sleep: 10m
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
