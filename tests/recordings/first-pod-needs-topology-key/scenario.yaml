apiVersion: volsim/v1
kind: Scenario
metadata:
  name: first-pod-needs-topology-key
spec:
  nodes:
  - name: node-1
  steps:
  - sleep: 5s
  - checkpoint: no-zone
  - patch:
      object: node/node-1
      merge:
        metadata:
          labels:
            topology.kubernetes.io/zone: a
  - sleep: 8s
  - sleep: 19s
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    emptyDir: {}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: topology.kubernetes.io/zone
        labelSelector:
          matchLabels:
            app: web
