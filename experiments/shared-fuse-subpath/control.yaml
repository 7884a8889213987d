# As scenario.yaml, but the daemon never restarts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: shared-fuse-subpath/control}
spec:
  kubernetes: "1.20"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web-1, status: Running}
    - wait: {pod: web-2, status: Running}
    - sleep: 15s
    - open: {as: logger, pod: web-1, path: /models/log}
    - sleep: 5s
    - kill: {pod: web-2}
    - sleep: 20s
    - checkpoint: killed
    - patch: {object: deployment/web, merge: {spec: {replicas: 1}}}
    - sleep: 1m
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
