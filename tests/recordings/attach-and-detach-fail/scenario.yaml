# ControllerPublishVolume and ControllerUnpublishVolume each fail three times.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: attach-and-detach-fail}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: ControllerPublishVolume, code: Internal, times: 3}
    - inject: {call: ControllerUnpublishVolume, code: Internal, times: 3}
    - apply: pod/a
    - wait: {pod: a, status: Running}
    - checkpoint: running
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 50s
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
