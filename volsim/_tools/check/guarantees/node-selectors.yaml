apiVersion: volsim/v1
kind: Scenario
metadata: {name: node-selectors}
spec:
  nodes: [{name: node-1, labels: {zone: a}}]
  steps:
    - sleep: 1m
    - note: the kubelet admits a pod whose node selector matches
    - assert: {pod: a, status: Running}
    - note: the kubelet rejects a pod whose node selector does not match
    - assert: {pod: b, status: NodeAffinity}
    - restart: kubelet/node-1
    - sleep: 1m
    - assert: {pod: b, status: NodeAffinity}
    - patch: {object: node/node-1, merge: {metadata: {labels: {zone: c}}}}
    - patch: {object: pod/a, merge: {metadata: {labels: {edited: "yes"}}}}
    - sleep: 1m
    - note: a pod that runs is not admitted again when it or its node is edited
    - assert: {pod: a, status: Running}
    - restart: kubelet/node-1
    - sleep: 1m
    - note: a kubelet that starts does not reject a pod that has ended
    - assert: {pod: c-1, status: Completed}
    - delete: pod/a
    - delete: pod/b
    - patch: {object: node/node-1, merge: {metadata: {labels: {zone: a}}}}
    - apply: pod/d
    - sleep: 1m
    - patch: {object: node/node-1, merge: {metadata: {labels: {zone: c}}}}
    - restart: kubelet/node-1
    - note: a kubelet that starts takes no volume from a running pod that its node no longer suits
    - sleep: 2m
    - delete: pod/d
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  nodeSelector: {zone: a}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  nodeSelector: {zone: b}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: c}
spec:
  template:
    spec:
      nodeName: node-1
      nodeSelector: {zone: a}
      restartPolicy: Never
      containers: [{name: app, image: busybox}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  nodeSelector: {zone: a}
  containers: [{name: app, image: busybox, command: [sleep, 1d], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
