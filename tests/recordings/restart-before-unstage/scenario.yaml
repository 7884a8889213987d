# The kubelet restarts after a pod's volume is unpublished, while its unstage keeps failing.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: restart-before-unstage}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: NodeUnstageVolume, code: Internal}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 5s
    - stop: kubelet/node-1
    - heal: NodeUnstageVolume
    - start: kubelet/node-1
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
