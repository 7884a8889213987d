apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-deadline-while-provisioning
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: CreateVolume
      code: Unavailable
  - apply: job/j
  - apply: job/k
  - sleep: 5s
  - delete:
      object: pod/k-1
      force: true
  - sleep: 24s
  - checkpoint: replaced
  - delete:
      object: pod/k-2
      force: true
  - sleep: 28s
  - checkpoint: failed
  - heal: CreateVolume
  - sleep: 50s
  missing:
  - secret/t
  deferred:
  - job/j
  - job/k
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
  activeDeadlineSeconds: 15
---
apiVersion: batch/v1
kind: Job
metadata:
  name: k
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
      volumes:
      - name: v0
        secret:
          secretName: t
  backoffLimit: 1
