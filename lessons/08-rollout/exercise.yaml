# The Deployment gets a new version of its pod, and the rollout never ends.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: new-version}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: wiki-1, status: Running}
    - patch:
        object: deployment/wiki
        merge: {spec: {template: {metadata: {labels: {version: "2"}}}}}
    - wait: {pod: wiki-2, status: Running}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec:
      containers:
        - name: wiki
          image: wiki:1
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
