# Three StatefulSets that drop spare claims are scaled up again while their pods stop; the third is
# Parallel.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: scaled-up-while-stopping
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a-0
      status: Running
      timeout: 40s
  - wait:
      pod: b-0
      status: Running
      timeout: 40s
  - wait:
      pod: c-0
      status: Running
      timeout: 40s
  - patch:
      object: sts/a
      merge:
        spec:
          replicas: 0
  - patch:
      object: sts/b
      merge:
        spec:
          replicas: 0
  - patch:
      object: sts/c
      merge:
        spec:
          replicas: 0
  - sleep: 3s
  - patch:
      object: sts/a
      merge:
        spec:
          replicas: 1
  - patch:
      object: sts/b
      merge:
        spec:
          replicas: 1
  - patch:
      object: sts/c
      merge:
        spec:
          replicas: 1
  - sleep: 50s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: net.example.com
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
      terminationGracePeriodSeconds: 8
  replicas: 1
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
    whenDeleted: Retain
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
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 11
  replicas: 1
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
    whenDeleted: Delete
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
      terminationGracePeriodSeconds: 14
  replicas: 1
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
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
