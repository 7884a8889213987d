apiVersion: volsim/v1
kind: Scenario
metadata:
  name: configmap-folder-removed-on-host
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 4s
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~configmap/conf
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            rev: '2'
  - sleep: 10s
  - checkpoint: labelled
  - delete: pod/a
  - sleep: 15s
  - sleep: 17s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
  volumes:
  - name: conf
    configMap:
      name: conf
