apiVersion: volsim/v1
kind: Scenario
metadata: {name: statefulset-applied-again}
spec:
  deferred: []
  steps:
  - wait: {pod: web-0, status: Running}
  - {delete: sts/web}
  - {apply: sts/web}
  - {sleep: 3m}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  serviceName: web
  selector:
    matchLabels: {a: b}
  template:
    metadata:
      labels: {a: b}
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - {name: d, mountPath: /d}
      volumes: []
  volumeClaimTemplates:
  - metadata: {name: d}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
  replicas: 1
  podManagementPolicy: OrderedReady
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
