apiVersion: volsim/v1
kind: Scenario
metadata: {name: found-volume-that-is-staged-again}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - restart: kubelet/node-1
    - sleep: 20s
    - inject: {call: NodeUnstageVolume, delay: 5s, times: 1}
    - delete: pod/a
    - wait: {call: NodeUnstageVolume}
    - inject: {call: NodeStageVolume, code: DeadlineExceeded, effect: true}
    - apply: pod/b
    - sleep: 20s
    - delete: pod/b
    - sleep: 5m
    - note: a volume that was found at start-up is unstaged after a later stage that may have worked
    - checkpoint: gone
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
