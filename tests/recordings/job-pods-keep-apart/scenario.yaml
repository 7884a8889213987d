apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-pods-keep-apart
spec:
  nodes:
  - name: node-1
  - name: node-2
  steps:
  - sleep: 10s
  - checkpoint: apart
  - apply: configmap/conf
  - sleep: 40s
  - sleep: 3s
  deferred:
  - configmap/conf
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                job-name: work
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: conf
          mountPath: /conf
      volumes:
      - name: conf
        configMap:
          name: conf
