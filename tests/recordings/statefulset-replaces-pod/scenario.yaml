# A StatefulSet pod with a claim template is deleted and replaced; then the set is scaled to zero.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: statefulset-replaces-pod}
spec:
  drivers: [{name: share.example.com, kind: network}]
  steps:
    - wait: {pod: web-0, status: Running}
    - checkpoint: running
    - delete: pod/web-0
    - sleep: 40s
    - checkpoint: replaced
    - patch: {object: statefulset/web, merge: {spec: {replicas: 0}}}
    - sleep: 35s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: share.example.com, volumeHandle: vol-1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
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
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
