# Two Deployments mount different subPaths of one JuiceFS volume, one inside the other. The pod with the
# outer one restarts and is deleted. The search makes the storage slow for a time.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: slow-fuse-subpath
  annotations:
    volsim/upstream: https://github.com/juicedata/juicefs-csi-driver/issues/1398
    volsim/message: "target is busy"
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
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-terminate/propagated-submount}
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
            - {name: data, mountPath: /models, subPath: models, mountPropagation: HostToContainer}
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
