# One volume of each kind that the kubelet makes itself. A host process holds a file in the memory
# emptyDir while the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: local-volume-kinds}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - checkpoint: running
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/mem/log}
    - delete: pod/a
    - sleep: 25s
    - checkpoint: while-open
    - close: backup
    - wait: {pod: a, status: Gone}
    - sleep: 5s
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data: {key: one}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {cert: one}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: mem, mountPath: /mem}
        - {name: tmp, mountPath: /tmp}
        - {name: conf, mountPath: /conf}
        - {name: tls, mountPath: /tls}
        - {name: all, mountPath: /all}
        - {name: info, mountPath: /info}
  volumes:
    - {name: mem, emptyDir: {medium: Memory}}
    - {name: tmp, emptyDir: {}}
    - {name: conf, configMap: {name: conf}}
    - {name: tls, secret: {secretName: tls}}
    - {name: all, projected: {sources: [{secret: {name: tls}}, {configMap: {name: conf}}]}}
    - {name: info, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: unused, emptyDir: {medium: Memory}}
