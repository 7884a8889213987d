apiVersion: volsim/v1
kind: Scenario
metadata:
  name: one-of-two-claims-exhausted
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
  - inject:
      call: CreateVolume
      code: ResourceExhausted
      volume: pvc-b
  - apply: pod/p
  - sleep: 4s
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - sleep: 22s
  - checkpoint: stuck
  - heal: CreateVolume
  - sleep: 13s
  - checkpoint: healed
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - wait:
      pod: p
      status: Running
      timeout: 60s
  - sleep: 13s
  - sleep: 17s
  deferred:
  - pod/p
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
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
  name: b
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
  name: p
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
    - name: v1
      mountPath: /v1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: a
  - name: v1
    persistentVolumeClaim:
      claimName: b
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
          - key: kubernetes.io/hostname
            operator: In
            values:
            - node-1
