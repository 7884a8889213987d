# A container has its termination message in a Bidirectional emptyDir. The pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: bidirectional-submount-ebusy
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/115054
    volsim/message: "unlinkat"
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: pod/a
  expect: {verdict: stuck, signature: pods-terminate/submount}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: app
      image: busybox
      securityContext: {privileged: true}
      terminationMessagePath: /data/log.txt
      volumeMounts:
        - {name: data, mountPath: /data, mountPropagation: Bidirectional}
  volumes:
    - {name: data, emptyDir: {}}
