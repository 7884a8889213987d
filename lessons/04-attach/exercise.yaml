# Node-1 has lost its link to the API server. It still runs, and so does the database on it.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: cut-off}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}, {name: node-2}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: db-0, status: Running}
    - stop: network/node-1
    - wait: {pod: db-0, status: Terminating, timeout: 10m}
    - note: your steps go here
    - wait: {pod: db-0, status: Running, timeout: 2m}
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
metadata: {name: db}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: db
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
