# A pod names its node, and its claim's class waits for the first consumer.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: node-name-skips-binding
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/89953
    volsim/message: "waiting for first consumer to be created before binding"
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
  expect: {verdict: stuck, signature: pods-start/claim-awaits-scheduler}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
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
