# A host process holds a file open through the staging mount while the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: staging-held-open}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/plugins/kubernetes.io/csi/pv/pv-1/globalmount/log}
    - delete: pod/a
    - sleep: 45s
    - checkpoint: while-open
    - close: backup
    - sleep: 60s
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
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
