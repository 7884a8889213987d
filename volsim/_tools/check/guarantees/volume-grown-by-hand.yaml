apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-grown-by-hand}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: pv/pvc-data, merge: {spec: {capacity: {storage: 2Gi}}}}
    - sleep: 3m
    - stop: resizer
    - patch: {object: pvc/data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - note: the kubelet expands a volume whose PersistentVolume was given a new size by hand
    - sleep: 5m
    - assert: {pod: a, status: Running}
    - patch: {object: pv/pv-share, merge: {spec: {capacity: {storage: 2Gi}}}}
    - apply: pod/b
    - sleep: 1m
    - note: a pod starts on such a volume though its driver expands nothing on a node
    - assert: {pod: b, status: Running}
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
kind: PersistentVolume
metadata: {name: pv-share}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: net.example.com, volumeHandle: vol-share}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: share}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-share}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: share}}]
