apiVersion: volsim/v1
kind: Scenario
metadata:
  name: git-repo-refused
spec:
  steps:
  - sleep: 20s
  - checkpoint: waiting
  - restart: kubelet/node-1
  - sleep: 20s
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - sleep: 10s
  - checkpoint: gone
  - sleep: 20s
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
    - name: site
      mountPath: /site
    - name: tmp
      mountPath: /scratch
  volumes:
  - name: site
    gitRepo:
      repository: /nonexistent/site.git
  - name: tmp
    emptyDir: {}
