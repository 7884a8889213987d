apiVersion: volsim/v1
kind: Scenario
metadata: {name: ephemeral-claim-dumped-without-pod}
spec: {}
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
      volumes:
      - name: d
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 1Gi}
  volumeClaimTemplates: []
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: web-0-d
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: web-0, uid: u1, controller: true}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
