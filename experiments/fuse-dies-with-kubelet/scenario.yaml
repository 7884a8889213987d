# A pod runs on a GlusterFS volume. The search may restart the kubelet.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: fuse-dies-with-kubelet
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/48431
    volsim/fixed-by: "49640"
spec:
  kubernetes: "1.17"
  revert: [49640]
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: a, status: Running}
  faults: {max: 1, kinds: [restart-kubelet]}
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: volumes-stay-usable/daemon-in-kubelet-cgroup}
---
apiVersion: v1
kind: Endpoints
metadata: {name: gluster}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 1}]}]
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
    - {name: data, glusterfs: {endpoints: gluster, path: data}}
