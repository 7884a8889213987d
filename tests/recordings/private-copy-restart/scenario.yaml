# A host process keeps a private copy of the mount table while a pod goes and the kubelet
# restarts.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: private-copy-restart}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - unshare: {as: agent, node: node-1, propagation: private}
    - stop: kubelet/node-1
    - delete: pod/a
    - sleep: 5s
    - start: kubelet/node-1
    - sleep: 75s
    - checkpoint: copied
    - close: agent
    - sleep: 30s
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
