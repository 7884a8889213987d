# A Deployment with a disk is rolled out on one node, then deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: deployment-rollout}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: web-1, status: Running}
    - checkpoint: running
    - patch: {object: deployment/web, merge: {spec: {template: {metadata: {annotations: {rev: two}}}}}}
    - sleep: 35s
    - checkpoint: rolled
    - delete: deployment/web
    - sleep: 40s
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
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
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
