# Three pods with different fsGroups share a local volume that is a mount point; one is force-
# deleted while the kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: local-shared-groups
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/disk
  steps:
  - mount:
      node: node-1
      path: /mnt/disk
  - apply: pod/a
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - apply: pod/b
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - checkpoint: shared
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - start: kubelet/node-1
  - sleep: 12s
  - checkpoint: restarted
  - apply: pod/c
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - delete: pod/b
  - delete: pod/c
  - sleep: 15s
  - sleep: 17s
  deferred:
  - pod/a
  - pod/b
  - pod/c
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
      subPath: a
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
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
      subPath: b
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  securityContext:
    fsGroup: 2000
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
    - name: data
      mountPath: /data
      subPath: c
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  securityContext:
    fsGroup: 3000
