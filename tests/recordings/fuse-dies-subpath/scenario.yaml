# The daemon of a staged FUSE volume with a subPath restarts without recovery; the container
# restarts, and the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: fuse-dies-subpath}
spec:
  drivers: [{name: fuse.example.com, kind: fuse}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - restart: fuse/node-1/pv-1
    - sleep: 2s
    - kill: {pod: a}
    - sleep: 6s
    - checkpoint: killed
    - sleep: 20s
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 60s}
    - sleep: 5s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: fuse.example.com, volumeHandle: vol-1}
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
