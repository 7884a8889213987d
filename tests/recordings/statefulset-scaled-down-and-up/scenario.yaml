# StatefulSets that drop spare claims are scaled down, and up again before or after their pods have
# gone.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-scaled-down-and-up
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a-1
      status: Running
      timeout: 40s
  - wait:
      pod: b-1
      status: Running
      timeout: 40s
  - wait:
      pod: c-1
      status: Running
      timeout: 40s
  - patch:
      object: sts/a
      merge:
        spec:
          replicas: 1
  - patch:
      object: sts/b
      merge:
        spec:
          replicas: 0
  - delete: pod/c-1
  - sleep: 3s
  - patch:
      object: sts/a
      merge:
        spec:
          replicas: 2
  - patch:
      object: sts/c
      merge:
        spec:
          replicas: 1
  - sleep: 2s
  - checkpoint: going
  - sleep: 25s
  - checkpoint: gone
  - patch:
      object: sts/b
      merge:
        spec:
          replicas: 1
  - delete: sts/a
  - sleep: 25s
  - sleep: 25s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: a
spec:
  selector:
    matchLabels:
      app: a
  template:
    metadata:
      labels:
        app: a
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 10
  replicas: 2
  serviceName: a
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
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Delete
    whenScaled: Delete
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: b
spec:
  selector:
    matchLabels:
      app: b
  template:
    metadata:
      labels:
        app: b
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 2
  serviceName: b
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
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: c
spec:
  selector:
    matchLabels:
      app: c
  template:
    metadata:
      labels:
        app: c
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 10
  replicas: 2
  serviceName: c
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
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
