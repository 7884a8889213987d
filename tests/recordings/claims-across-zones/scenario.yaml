apiVersion: volsim/v1
kind: Scenario
metadata:
  name: claims-across-zones
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: a
  - name: node-2
    labels:
      topology.kubernetes.io/zone: b
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: b
      status: Running
  - apply: pod/d
  - apply: pod/e
  - sleep: 20s
  - sleep: 11s
  deferred:
  - pod/d
  - pod/e
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: only-b
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
- matchLabelExpressions:
  - key: topology.kubernetes.io/zone
    values:
    - b
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: only-c
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
- matchLabelExpressions:
  - key: topology.kubernetes.io/zone
    values:
    - c
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: disk-0
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: disk-1
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: in-b
spec:
  storageClassName: only-b
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: in-c
spec:
  storageClassName: only-c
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
    - name: disk-0
      mountPath: /disk-0
    - name: disk-1
      mountPath: /disk-1
  volumes:
  - name: disk-0
    persistentVolumeClaim:
      claimName: disk-0
  - name: disk-1
    persistentVolumeClaim:
      claimName: disk-1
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
    - name: in-b
      mountPath: /in-b
  volumes:
  - name: in-b
    persistentVolumeClaim:
      claimName: in-b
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
    - name: in-c
      mountPath: /in-c
  volumes:
  - name: in-c
    persistentVolumeClaim:
      claimName: in-c
---
apiVersion: v1
kind: Pod
metadata:
  name: d
spec:
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
          - key: kubernetes.io/hostname
            operator: In
            values:
            - node-2
  containers:
  - name: app
    image: busybox
---
apiVersion: v1
kind: Pod
metadata:
  name: e
spec:
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
          - key: kubernetes.io/hostname
            operator: In
            values:
            - node-2
  containers:
  - name: app
    image: busybox
