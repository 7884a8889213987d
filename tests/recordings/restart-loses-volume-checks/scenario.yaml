# While the kubelet is down, a typed hostPath goes (a), a ConfigMap loses a key (b), and both
# containers die.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: restart-loses-volume-checks
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/d
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - stop: kubelet/node-1
  - remove:
      node: node-1
      path: /mnt/d
  - patch:
      object: configmap/conf
      merge:
        data:
          key: null
  - kill:
      pod: a
  - kill:
      pod: b
  - start: kubelet/node-1
  - sleep: 15s
  - checkpoint: restarted
  - mkdir:
      node: node-1
      path: /mnt/d
  - sleep: 20s
  - checkpoint: made
  - delete: pod/a
  - delete: pod/b
  - sleep: 12s
  - sleep: 20s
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
    - name: h
      mountPath: /h
      subPath: x
  volumes:
  - name: h
    hostPath:
      path: /mnt/d
      type: Directory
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
      mountPath: /key
      subPath: k
    - name: mem
      mountPath: /mem
  volumes:
  - name: conf
    configMap:
      name: conf
      items:
      - key: key
        path: k
  - name: mem
    emptyDir:
      medium: Memory
