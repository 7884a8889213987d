apiVersion: volsim/v1
kind: Scenario
metadata:
  name: exporter-holds-anothers-tmpfs
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: exporter
      status: Running
  - apply: pod/a
  - wait:
      pod: a
      status: Running
  - sleep: 12s
  - checkpoint: running
  - open:
      as: h
      pod: exporter
      path: /host/pods/<a>/volumes/kubernetes.io~empty-dir/shm
      cwd: true
  - delete: pod/a
  - sleep: 28s
  - checkpoint: held
  - restart: kubelet/node-1
  - sleep: 22s
  - checkpoint: restarted
  - delete: pod/exporter
  - sleep: 45s
  deferred:
  - pod/a
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: std
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: exporter
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: root
      mountPath: /host
      readOnly: true
      mountPropagation: HostToContainer
  volumes:
  - name: root
    hostPath:
      path: /var/lib/kubelet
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
    - name: shm
      mountPath: /dev/shm
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: shm
    emptyDir:
      medium: Memory
