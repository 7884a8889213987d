apiVersion: volsim/v1
kind: Scenario
metadata:
  name: files-folder-removed-on-host
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - sleep: 3s
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~configmap/conf/..data
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~configmap/conf
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<c>/volumes/kubernetes.io~empty-dir/conf
  - kill:
      pod: a
  - kill:
      pod: b
  - kill:
      pod: c
  - sleep: 18s
  - checkpoint: killed
  - restart: kubelet/node-1
  - sleep: 15s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 10s
  - sleep: 21s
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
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
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
      subPath: x
  volumes:
  - name: conf
    emptyDir: {}
