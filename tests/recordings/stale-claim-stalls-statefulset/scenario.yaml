# A StatefulSet is scaled up while another pod holds the claim that its scale-down dropped. That pod
# goes; later the set is touched.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stale-claim-stalls-statefulset
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: web-0
      status: Running
      timeout: 40s
  - apply: pod/backup
  - wait:
      pod: backup
      status: Running
      timeout: 40s
  - patch:
      object: sts/web
      merge:
        spec:
          replicas: 0
  - wait:
      pod: web-0
      status: Gone
      timeout: 40s
  - sleep: 3s
  - patch:
      object: sts/web
      merge:
        spec:
          replicas: 1
  - sleep: 4s
  - checkpoint: held
  - delete: pod/backup
  - sleep: 40s
  - checkpoint: freed
  - patch:
      object: sts/web
      merge:
        metadata:
          annotations:
            touch: '1'
  - sleep: 12s
  deferred:
  - pod/backup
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
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
---
apiVersion: v1
kind: Pod
metadata:
  name: backup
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
      claimName: data-web-0
