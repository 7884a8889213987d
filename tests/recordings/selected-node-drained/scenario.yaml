# A node is drained while its pod's volume waits for the provisioner; a second pod's claim is
# deleted meanwhile.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: selected-node-drained
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: z1
  - name: node-2
    labels:
      topology.kubernetes.io/zone: z2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - stop: provisioner
  - patch:
      object: node/node-2
      merge:
        spec:
          unschedulable: true
  - apply: sts/web
  - apply: pod/b
  - apply: pod/c
  - sleep: 5s
  - patch:
      object: node/node-2
      merge:
        spec:
          unschedulable: false
  - drain: node-1
  - delete: pvc/y
  - delete: pod/c
  - sleep: 5s
  - checkpoint: drained
  - start: provisioner
  - sleep: 25s
  deferred:
  - pod/b
  - pod/c
  - statefulset/web
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 1
  serviceName: web
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: std
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: z
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: z
