# A StatefulSet is scaled down and its pod deleted while the controller manager is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: controller-down-scale}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: web-0, status: Running}
    - sleep: 5s
    - stop: controller-manager
    - patch: {object: statefulset/web, merge: {spec: {replicas: 0}}}
    - delete: pod/web-0
    - sleep: 60s
    - checkpoint: manager-down
    - start: controller-manager
    - sleep: 60s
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
