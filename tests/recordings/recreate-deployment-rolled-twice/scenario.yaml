# A Recreate Deployment is rolled out twice while its pod stops, and a rolling one with a
# ReadWriteOncePod claim is rolled out.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: recreate-deployment-rolled-twice
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: re-1
      status: Running
      timeout: 40s
  - wait:
      pod: ro-1
      status: Running
      timeout: 40s
  - patch:
      object: deploy/re
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '2'
  - patch:
      object: deploy/ro
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '2'
  - sleep: 3s
  - patch:
      object: deploy/re
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '3'
  - sleep: 22s
  - checkpoint: rolled
  - patch:
      object: deploy/ro
      merge:
        spec:
          template:
            metadata:
              annotations:
                v: '3'
  - sleep: 4s
  - checkpoint: again
  - delete: pod/ro-1
  - sleep: 25s
  - sleep: 16s
  featureGates:
    ReadWriteOncePod: true
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-pv-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOncePod
  csi:
    driver: disk.example.com
    volumeHandle: vol-pv-y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
  storageClassName: ''
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: re
spec:
  selector:
    matchLabels:
      app: re
  template:
    metadata:
      labels:
        app: re
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
        command:
        - sleep
        - '3600'
      terminationGracePeriodSeconds: 8
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: x
  replicas: 1
  strategy:
    type: Recreate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ro
spec:
  selector:
    matchLabels:
      app: ro
  template:
    metadata:
      labels:
        app: ro
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: y
  replicas: 1
