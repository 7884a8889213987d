apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-backoff-after-success
spec:
  nodes:
  - name: node-1
    labels:
      x: y
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - sleep: 3s
  - delete: pod/j-1
  - wait:
      pod: j-2
      status: Pending
      timeout: 30s
  - sleep: 2s
  - delete: pod/j-2
  - wait:
      pod: j-3
      status: Pending
      timeout: 40s
  - sleep: 1s
  - patch:
      object: node/node-1
      merge:
        metadata:
          labels:
            ok: 'yes'
  - wait:
      pod: j-3
      status: ContainerCreating
      timeout: 10s
  - patch:
      object: node/node-1
      merge:
        metadata:
          labels:
            ok: yes2
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: true
  - wait:
      pod: j-4
      status: Pending
      timeout: 40s
  - sleep: 2s
  - delete: pod/j-4
  - sleep: 26s
  - checkpoint: replaced
  - patch:
      object: node/node-1
      merge:
        spec:
          unschedulable: false
  - sleep: 1s
  - sleep: 30s
  - sleep: 28s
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
  name: a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: std
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: ok
                operator: Exists
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: a
  completions: 2
