apiVersion: volsim/v1
kind: Scenario
metadata:
  name: daemonset-shares-one-disk
spec:
  nodes:
  - name: node-1
    labels:
      agent: 'yes'
  - name: node-2
    labels:
      agent: 'no'
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: agent-1
      status: Running
      timeout: 60s
  - patch:
      object: node/node-2
      merge:
        metadata:
          labels:
            agent: 'yes'
  - sleep: 15s
  - checkpoint: second
  - taint:
      node: node-1
      key: maint
      effect: NoExecute
  - wait:
      pod: agent-2
      status: Running
      timeout: 60s
  - sleep: 13s
  - checkpoint: moved
  - delete: pvc/data
  - delete: pod/agent-2
  - sleep: 30s
  - sleep: 6s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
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
  storageClassName: std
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
      nodeSelector:
        agent: 'yes'
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: data
