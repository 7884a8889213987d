# Pods mount the kubelet's folder without propagation (b) and with it (c), while pod a with a disk
# and a Secret goes.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: host-copy-of-pods
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - apply: pod/b
  - apply: pod/c
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: c
      status: Running
      timeout: 40s
  - open:
      as: h
      pod: c
      path: /k/pods/<a>/volumes/kubernetes.io~secret/tls/key
  - delete: pod/a
  - sleep: 12s
  - checkpoint: held
  - close: h
  - sleep: 20s
  - checkpoint: closed
  - delete: pod/b
  - delete: pod/c
  - sleep: 10s
  - sleep: 21s
  deferred:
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
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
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
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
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
    - name: tls
      mountPath: /tls
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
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
    - name: k
      mountPath: /k
  volumes:
  - name: k
    hostPath:
      path: /var/lib/kubelet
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
    - name: k
      mountPath: /k
      mountPropagation: HostToContainer
  volumes:
  - name: k
    hostPath:
      path: /var/lib/kubelet
