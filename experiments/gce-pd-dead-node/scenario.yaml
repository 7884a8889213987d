# A node dies, and its pod's replacement on another node wants the disk.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: gce-pd-dead-node
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/14642
    volsim/fixed-by: "26351"
spec:
  kubernetes: "1.2"
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - wait: {pod: web-1, status: Running}
    - stop: node/node-1
    - wait: {pod: web-1, status: Gone, timeout: 10m}
    - sleep: 2m
    - wait: {pod: web-2, status: Running, timeout: 3m}
  expect: {verdict: stuck, signature: pods-start/node-off}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  gcePersistentDisk: {pdName: data-disk, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 1
  selector: {app: web}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
