# The kubelet restarts during a slow NodeUnpublishVolume, which finishes without it.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: restart-during-unpublish}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 5s
    - inject: {call: NodeUnpublishVolume, delay: 10s, times: 1}
    - delete: pod/a
    - wait: {call: NodeUnpublishVolume}
    - stop: kubelet/node-1
    - sleep: 20s
    - start: kubelet/node-1
    - sleep: 90s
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
