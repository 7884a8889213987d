apiVersion: volsim/v1
kind: Scenario
metadata:
  name: agent-pod-holds-anothers-volume
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
  - apply: pod/agent
  - wait:
      pod: agent
      status: Running
  - open:
      as: h
      pod: agent
      path: /pods/<a>/volumes/kubernetes.io~csi/pvc-x/mount/f
  - delete: pod/a
  - sleep: 20s
  - checkpoint: held
  - kill:
      pod: agent
  - wait:
      pod: a
      status: Gone
      timeout: 60s
  - sleep: 25s
  - sleep: 12s
  deferred:
  - pod/agent
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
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
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: pods
      mountPath: /pods
      mountPropagation: HostToContainer
  volumes:
  - name: pods
    hostPath:
      path: /var/lib/kubelet/pods
  nodeName: node-1
