# A local volume is used by a reader (a) and a writer (b) with fsGroups; a mount then covers its
# path, and the kubelet restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: read-only-local-covered
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - apply: pod/b
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - mount:
      node: node-1
      path: /mnt/disk
  - sleep: 1s
  - checkpoint: covered
  - restart: kubelet/node-1
  - sleep: 10s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - sleep: 20s
  - sleep: 11s
  deferred:
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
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
  volumeName: pv-1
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
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
      readOnly: true
  securityContext:
    fsGroup: 1000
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
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  securityContext:
    fsGroup: 2000
