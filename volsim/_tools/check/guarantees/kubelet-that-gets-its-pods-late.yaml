apiVersion: volsim/v1
kind: Scenario
metadata: {name: kubelet-that-gets-its-pods-late}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - delay: {site: first pods, duration: 5s, times: 1}
    - restart: kubelet/node-1
    - sleep: 2s
    - kill: {pod: b}
    - sleep: 1m
    - note: a kubelet that has yet to hear of its pods takes no volume from them
    - assert: {pod: a, canUse: /data}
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
  containers: [{name: app, image: busybox}]
