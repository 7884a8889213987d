apiVersion: volsim/v1
kind: Scenario
metadata: {name: sidecar-of-a-job}
spec:
  steps:
    - sleep: 40s
    - note: the sidecar of a pod that has finished gets its grace period, and keeps its volume
    - checkpoint: stopping
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template:
    spec:
      nodeName: node-1
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      initContainers:
        - {name: side, image: busybox, restartPolicy: Always, command: [sleep, 1d], volumeMounts: [{name: data, mountPath: /data}]}
      containers: [{name: app, image: busybox}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
