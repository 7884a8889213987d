apiVersion: volsim/v1
kind: Scenario
metadata:
  name: daemonset-ephemeral-rolls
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
  - wait:
      pod: agent-2
      status: Running
      timeout: 60s
  - patch:
      object: node/node-1
      merge:
        metadata:
          labels:
            agent: 'no'
  - sleep: 25s
  - checkpoint: moved
  - patch:
      object: ds/agent
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '2'
              labels:
                v: v2
  - wait:
      pod: agent-3
      status: Running
      timeout: 60s
  - sleep: 25s
  - sleep: 5s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1Gi
              storageClassName: std
