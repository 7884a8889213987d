# The same, but the two subPaths lie side by side.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: slow-fuse-subpath-control
spec:
  kubernetes: "1.20"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: api-1, status: Running}
    - wait: {pod: trainer-1, status: Running}
    - sleep: 11m
    - kill: {pod: api-1}
    - sleep: 30s
    - delete: deployment/api
  faults: {max: 1, kinds: [slow-storage]}
  expect: {verdict: ok}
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
metadata: {name: api}
spec:
  replicas: 1
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /models, subPath: models/stable, mountPropagation: HostToContainer}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer}
spec:
  replicas: 1
  selector: {matchLabels: {app: trainer}}
  template:
    metadata: {labels: {app: trainer}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /models, subPath: models/latest, mountPropagation: HostToContainer}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
