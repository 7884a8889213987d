# StatefulSets are deleted and applied again while their pods stop, and one has its retention policy
# changed.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-deleted-and-made-again
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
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
      object: sts/c
      merge:
        spec:
          replicas: 0
  - sleep: 5s
  - patch:
      object: sts/c
      merge:
        spec:
          persistentVolumeClaimRetentionPolicy:
            whenDeleted: Delete
            whenScaled: Delete
  - sleep: 2s
  - delete: sts/a
  - delete: sts/b
  - delete: sts/c
  - sleep: 2s
  - apply: sts/a
  - apply: sts/b
  - sleep: 3s
  - checkpoint: stopping
  - sleep: 35s
  - sleep: 13s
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
    whenDeleted: Delete
    whenScaled: Retain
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
        - name: v0
          mountPath: /v0
        - name: data
          mountPath: /data
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 10
      volumes:
      - name: v0
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1Gi
              storageClassName: std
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
