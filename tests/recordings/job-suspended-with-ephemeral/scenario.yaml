apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-suspended-with-ephemeral
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - inject:
      call: ControllerPublishVolume
      code: Internal
      volume: pvc-j-1-v0
  - apply: job/j
  - wait:
      pod: k-1
      status: Completed
      timeout: 60s
  - delete: pvc/out
  - sleep: 22s
  - checkpoint: waiting
  - patch:
      object: job/j
      merge:
        spec:
          suspend: true
  - heal: ControllerPublishVolume
  - delete: job/k
  - sleep: 40s
  - checkpoint: suspended
  - patch:
      object: job/j
      merge:
        spec:
          suspend: false
  - wait:
      pod: j-2
      status: Completed
      timeout: 60s
  - sleep: 25s
  - sleep: 54s
  deferred:
  - job/j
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
  name: out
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
  backoffLimit: 0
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
        persistentVolumeClaim:
          claimName: out
