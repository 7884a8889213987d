# A running pod's Secret is deleted, and later the pod. The search may restart the kubelet.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: failed-remount-after-restart
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/96635
    volsim/fixed-by: "110670"
    volsim/message: "MountVolume.SetUp failed"
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: secret/creds
    - sleep: 2m
    - delete: pod/a
  faults: {max: 1, kinds: [restart-kubelet]}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-terminate/found-mount-skipped}
---
apiVersion: v1
kind: Secret
metadata: {name: creds}
stringData: {token: example}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, secret: {secretName: creds}}
