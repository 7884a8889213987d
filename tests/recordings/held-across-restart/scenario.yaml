# A host process holds a subPath open across a kubelet restart.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: held-across-restart}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-1/app/0/log}
    - delete: pod/a
    - sleep: 30s
    - restart: kubelet/node-1
    - sleep: 45s
    - checkpoint: held
    - close: backup
    - wait: {pod: a, status: Gone, timeout: 3m}
    - sleep: 40s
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
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
