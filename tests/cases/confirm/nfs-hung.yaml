# A pod cannot go while its NFS server hangs, and goes once the server answers.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: nfs-hung}
spec:
  kubernetes: "1.24"
  steps:
    - wait: {pod: a, status: Running}
    - stop: storage/pv-1
    - sleep: 5s
    - delete: pod/a
    - sleep: 30s
    - checkpoint: hung
    - start: storage/pv-1
    - sleep: 60s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: nas, path: /export}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-1}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts: [{name: data, mountPath: /data, subPath: sub}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
