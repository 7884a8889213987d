apiVersion: volsim/v1
kind: Scenario
metadata:
  name: daemonset-pod-cannot-be-placed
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
  - sleep: 14s
  - checkpoint: stuck
  - patch:
      object: ds/agent
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                kubernetes.io/hostname: node-1
  - wait:
      pod: agent-2
      status: Running
      timeout: 60s
  - sleep: 13s
  - sleep: 17s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: static
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk
  labels:
    topology.kubernetes.io/zone: a
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: static
  csi:
    driver: disk.example.com
    volumeHandle: h-disk
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: static
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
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
          claimName: data
      nodeSelector:
        kubernetes.io/hostname: node-2
