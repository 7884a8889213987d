# A local volume's folder goes while the kubelet is down. Then its pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: local-volume-not-reconstructed
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/pull/124262
    volsim/message: "NewMounter initialization failed"
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1, directories: [/mnt/disk]}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: kubelet/node-1
    - remove: {node: node-1, path: /mnt/disk}
    - start: kubelet/node-1
    - sleep: 30s
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/found-mount-skipped}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - {name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
