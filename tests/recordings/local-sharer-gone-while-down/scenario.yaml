# Two pods share a local volume. One is force-deleted while the kubelet is down, and the other is
# deleted later.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: local-sharer-gone-while-down
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - wait:
      pod: b
      status: Running
      timeout: 60s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - start: kubelet/node-1
  - sleep: 25s
  - checkpoint: back
  - delete: pod/b
  - sleep: 25s
  - sleep: 7s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  local:
    path: /mnt/disk
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-data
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
      mountPath: /data-a
      subPath: a
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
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
      mountPath: /data-b
      subPath: b
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
