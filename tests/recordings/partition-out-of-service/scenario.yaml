# A node that is only cut off is tainted out of service.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: partition-out-of-service}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - patch: {object: node/node-2, merge: {spec: {unschedulable: true}}}
    - apply: statefulset/web
    - wait: {pod: web-0, status: Running}
    - patch: {object: node/node-2, merge: {spec: {unschedulable: false}}}
    - sleep: 5s
    - stop: network/node-1
    - sleep: 90s
    - taint: {node: node-1, key: node.kubernetes.io/out-of-service, effect: NoExecute}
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
kind: StatefulSet
metadata: {name: web}
spec:
  replicas: 1
  serviceName: web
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
