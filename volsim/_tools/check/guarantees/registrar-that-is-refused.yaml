apiVersion: volsim/v1
kind: Scenario
metadata: {name: registrar-that-is-refused}
spec:
  steps:
    - wait: {pod: csi-node-1, status: Running}
    - sleep: 10s
    - inject: {call: NodeGetInfo, code: Internal}
    - restart: kubelet/node-1
    - sleep: 4m
    - note: a registrar is told that its registration has failed
    - checkpoint: refused
    - heal: NodeGetInfo
    - sleep: 6m
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: csi-node}
spec:
  template:
    spec:
      containers:
        - {name: registrar, volumeMounts: [{name: registry, mountPath: /registration}]}
        - name: driver
          volumeMounts: [{name: pods, mountPath: /var/lib/kubelet/pods, mountPropagation: Bidirectional}]
      volumes:
        - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry}}
        - {name: pods, hostPath: {path: /var/lib/kubelet/pods}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: csi-node.example.com}}]
