apiVersion: volsim/v1
kind: Scenario
metadata: {name: ended-pod-without-claim}
spec:
  steps:
  - wait: {pod: a, status: Running}
  - {delete: pvc/data}
  - patch:
      object: pvc/data
      merge:
        metadata: {finalizers: null}
  - {sleep: 5s}
  - kill: {pod: a}
  - {sleep: 10m}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: d, mountPath: /d}
  volumes:
  - name: d
    persistentVolumeClaim: {claimName: data}
  restartPolicy: Never
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
