# A pod moves to another node while the attacher is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: attacher-down-during-move}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - patch: {object: node/node-2, merge: {spec: {unschedulable: true}}}
    - apply: statefulset/web
    - wait: {pod: web-0, status: Running}
    - patch: {object: node/node-2, merge: {spec: {unschedulable: false}}}
    - patch: {object: node/node-1, merge: {spec: {unschedulable: true}}}
    - stop: attacher
    - delete: pod/web-0
    - sleep: 70s
    - checkpoint: waiting
    - start: attacher
    - wait: {pod: web-0, status: Running, timeout: 4m}
    - sleep: 25s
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
