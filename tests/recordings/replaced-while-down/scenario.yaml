# A StatefulSet's pod is replaced on the same node while the kubelet is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: replaced-while-down}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: web-0, status: Running}
    - sleep: 5s
    - stop: kubelet/node-1
    - delete: {object: pod/web-0, force: true}
    - sleep: 10s
    - start: kubelet/node-1
    - sleep: 80s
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
