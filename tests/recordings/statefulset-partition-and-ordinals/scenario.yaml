# StatefulSets roll out behind a partition, with a first ordinal, and on delete; then their ordinals
# move.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-partition-and-ordinals
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a-2
      status: Running
      timeout: 50s
  - wait:
      pod: b-6
      status: Running
      timeout: 40s
  - patch:
      object: sts/a
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '2'
          updateStrategy:
            rollingUpdate:
              partition: 2
  - patch:
      object: sts/b
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                'no': ne
          updateStrategy:
            rollingUpdate:
              partition: 6
  - delete: pod/a-0
  - sleep: 20s
  - checkpoint: partitioned
  - delete: pod/b-5
  - patch:
      object: sts/a
      merge:
        spec:
          ordinals:
            start: 1
  - sleep: 25s
  - sleep: 7s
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
  replicas: 3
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
  ordinals:
    start: 5
