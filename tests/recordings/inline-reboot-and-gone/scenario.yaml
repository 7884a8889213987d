# A node reboots under two pods with inline CSI volumes and memory emptyDirs; one is force-deleted
# while it is off.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: inline-reboot-and-gone
spec:
  drivers:
  - name: fs.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - stop: node/node-1
  - delete:
      object: pod/a
      force: true
  - start: node/node-1
  - sleep: 35s
  - checkpoint: rebooted
  - delete: pod/b
  - sleep: 15s
  - sleep: 16s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: fs.example.com
spec:
  attachRequired: false
  volumeLifecycleModes:
  - Ephemeral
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
    - name: data
      mountPath: /data
      subPath: x
    - name: mem
      mountPath: /mem
      subPath: y
    - name: conf
      mountPath: /key
      subPath: key
  volumes:
  - name: data
    csi:
      driver: fs.example.com
  - name: mem
    emptyDir:
      medium: Memory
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
    - name: data
      mountPath: /data
      subPath: x
    - name: mem
      mountPath: /mem
      subPath: y
    - name: conf
      mountPath: /key
      subPath: key
  volumes:
  - name: data
    csi:
      driver: fs.example.com
  - name: mem
    emptyDir:
      medium: Memory
  - name: conf
    configMap:
      name: conf
