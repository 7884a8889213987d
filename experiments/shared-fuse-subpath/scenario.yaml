# Two replicas share a subPath of one JuiceFS volume. The daemon restarts, and the driver binds the new
# mount over the dead ones. One replica keeps a log open while the other restarts and is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: shared-fuse-subpath
  annotations:
    volsim/upstream: https://github.com/juicedata/juicefs-csi-driver/issues/1398
    volsim/message: "target is busy"
spec:
  kubernetes: "1.20"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web-1, status: Running}
    - wait: {pod: web-2, status: Running}
    - sleep: 5s
    - restart: fuse/node-1/pv-1
    - sleep: 10s
    - open: {as: logger, pod: web-1, path: /models/log}
    - sleep: 5s
    - kill: {pod: web-2}
    - sleep: 20s
    - checkpoint: killed
    - patch: {object: deployment/web, merge: {spec: {replicas: 1}}}
    - sleep: 1m
  expect: {verdict: stuck, signature: pods-terminate/open-file-in-copy}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: csi.juicefs.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /models, subPath: models, mountPropagation: HostToContainer}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
