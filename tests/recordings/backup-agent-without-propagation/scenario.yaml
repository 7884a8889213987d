apiVersion: volsim/v1
kind: Scenario
metadata:
  name: backup-agent-without-propagation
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
  - apply: pod/b
  - wait:
      pod: b
      status: Running
  - sleep: 12s
  - checkpoint: running
  - open:
      as: h
      pod: agent
      path: /pods/<a>/volumes/kubernetes.io~csi/pvc-x/mount
      cwd: true
  - delete: pod/a
  - delete: pod/b
  - sleep: 30s
  - checkpoint: deleted
  - delete: pod/agent
  - sleep: 35s
  deferred:
  - pod/agent
  - pod/b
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
kind: PersistentVolumeClaim
metadata:
  name: z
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
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
    - name: x
      mountPath: /logs
      subPath: logs
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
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
    - name: z
      mountPath: /z
  volumes:
  - name: z
    persistentVolumeClaim:
      claimName: z
---
apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: pods
      mountPath: /pods
      readOnly: true
  volumes:
  - name: pods
    hostPath:
      path: /var/lib/kubelet/pods
