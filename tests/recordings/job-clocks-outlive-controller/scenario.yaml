# A Job's deadline and another's time to live run on while the controller manager is down.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-clocks-outlive-controller
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: done-1
      status: Completed
      timeout: 40s
  - sleep: 5s
  - stop: controller-manager
  - sleep: 25s
  - start: controller-manager
  - sleep: 15s
  - checkpoint: back
  - sleep: 25s
  missing:
  - secret/nope
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: batch/v1
kind: Job
metadata:
  name: done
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
  ttlSecondsAfterFinished: 25
---
apiVersion: batch/v1
kind: Job
metadata:
  name: late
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
              storageClassName: std
      - name: v1
        secret:
          secretName: nope
  activeDeadlineSeconds: 30
