# Four processes have files open on one filesystem, and only one of them through a's subPath.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: one-holder}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - open: {as: writer, pod: b, path: /data/log}
    - open: {as: scanner, node: node-1, path: /var/lib/kubelet/pods/<b>/volume-subpaths/pv-1/app/0/log}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-1/app/0/log}
    - open: {as: indexer, node: node-1, path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~csi/pv-1/mount/app/log}
    - delete: pod/a
    - sleep: 20s
    - checkpoint: a-deleted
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
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
