# An init container shares the disk; the main container, which is never restarted, is killed.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: init-then-never}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - checkpoint: running
    - kill: {pod: a}
    - sleep: 40s
    - checkpoint: failed
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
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
  restartPolicy: Never
  initContainers:
    - {name: setup, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: app}]}
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
