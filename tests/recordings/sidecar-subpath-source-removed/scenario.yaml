apiVersion: volsim/v1
kind: Scenario
metadata:
  name: sidecar-subpath-source-removed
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
  - checkpoint: running
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~empty-dir/work/logs
  - remove:
      node: node-1
      path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~empty-dir/work/logs
  - kill:
      pod: a
      container: side
  - kill:
      pod: b
  - sleep: 25s
  - checkpoint: killed
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - sleep: 11s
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
    - name: work
      mountPath: /work
  volumes:
  - name: work
    emptyDir: {}
  initContainers:
  - name: side
    image: busybox
    restartPolicy: Always
    volumeMounts:
    - name: work
      mountPath: /logs
      subPath: logs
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
    - name: work
      mountPath: /work
  volumes:
  - name: work
    emptyDir: {}
  initContainers:
  - name: side
    image: busybox
    volumeMounts:
    - name: work
      mountPath: /logs
      subPath: logs
