# A rolling update puts the new pod on another node than the disk; later the old pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: rolling-update-deadlock}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - patch: {object: node/node-2, merge: {spec: {unschedulable: true}}}
    - apply: deployment/web
    - wait: {pod: web-1, status: Running}
    - patch: {object: node/node-2, merge: {spec: {unschedulable: false}}}
    - patch: {object: node/node-1, merge: {spec: {unschedulable: true}}}
    - patch: {object: deployment/web, merge: {spec: {template: {metadata: {annotations: {rev: b}}}}}}
    - sleep: 45s
    - checkpoint: waiting
    - patch: {object: deployment/web, merge: {spec: {strategy: {type: Recreate, rollingUpdate: null}}}}
    - sleep: 100s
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
  replicas: 1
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
