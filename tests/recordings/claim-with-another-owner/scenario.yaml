apiVersion: volsim/v1
kind: Scenario
metadata:
  name: claim-with-another-owner
spec:
  steps:
  - wait:
      pod: web-0
      status: Running
  - patch:
      object: sts/web
      merge:
        spec:
          replicas: 0
  - wait:
      pod: web-0
      status: Gone
  - sleep: 40s
  - checkpoint: scaled
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  replicas: 1
  serviceName: web
  persistentVolumeClaimRetentionPolicy:
    whenScaled: Delete
    whenDeleted: Delete
  selector:
    matchLabels:
      a: b
  template:
    metadata:
      labels:
        a: b
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  volumeClaimTemplates:
  - metadata:
      name: data
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Database
        name: db
        uid: 11111111-1111-1111-1111-111111111111
        controller: true
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
