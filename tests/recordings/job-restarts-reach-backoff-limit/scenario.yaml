apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-restarts-reach-backoff-limit
spec:
  nodes:
  - name: node-1
    directories:
    - /srv/data/conf
  steps:
  - sleep: 8s
  - checkpoint: crashing
  - sleep: 32s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: x
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
        - name: conf
          mountPath: /data/conf
          subPath: key
      volumes:
      - name: data
        hostPath:
          path: /srv/data
      - name: conf
        configMap:
          name: conf
