apiVersion: volsim/v1
kind: Scenario
metadata: {name: ephemeral-claim-dumped-without-owner}
spec: {}
---
apiVersion: v1
kind: Pod
metadata: {name: a, uid: u1}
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
  nodeName: n1
status: {phase: Running}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a-d}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
