# A Job with a parallelism and no completions loses a pod after another has succeeded.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: work-queue-job-loses-pod
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - sleep: 5s
  - patch:
      object: job/q
      merge:
        spec:
          parallelism: 2
  - sleep: 2s
  - apply: secret/s
  - wait:
      pod: q-1
      status: Completed
      timeout: 30s
  - sleep: 5s
  - delete: pod/q-2
  - sleep: 20s
  - sleep: 11s
  deferred:
  - secret/s
---
apiVersion: v1
kind: Secret
metadata:
  name: s
stringData:
  k: redacted-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: s1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: net.example.com
    volumeHandle: vol-s1
  storageClassName: late
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: late
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: batch/v1
kind: Job
metadata:
  name: q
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
        - name: v1
          mountPath: /v1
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
              storageClassName: late
      - name: v1
        secret:
          secretName: s
  parallelism: 1
