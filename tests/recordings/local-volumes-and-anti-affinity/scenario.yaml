apiVersion: volsim/v1
kind: Scenario
metadata:
  name: local-volumes-and-anti-affinity
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: db-0
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: short
  - apply: pv/wrong
  - sleep: 13s
  - checkpoint: wrong
  - apply: pv/right
  - wait:
      pod: db-1
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: running
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 1
  - sleep: 5s
  - delete: pvc/data-db-1
  - sleep: 3s
  - patch:
      object: sts/db
      merge:
        spec:
          replicas: 2
  - sleep: 25s
  - sleep: 4s
  deferred:
  - persistentvolume/right
  - persistentvolume/wrong
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: static
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: first
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: static
  csi:
    driver: disk.example.com
    volumeHandle: h-first
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: wrong
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: static
  csi:
    driver: disk.example.com
    volumeHandle: h-wrong
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: right
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: static
  csi:
    driver: disk.example.com
    volumeHandle: h-right
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-2
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app: db
  replicas: 2
  serviceName: db
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: static
