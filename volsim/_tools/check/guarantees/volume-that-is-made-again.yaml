apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-that-is-made-again}
spec:
  steps:
    - delay: {site: update persistentvolume, duration: 20s, times: 1}
    - apply: pvc/other
    - sleep: 1s
    - delete: pv/pv-data
    - patch: {object: pv/pv-data, merge: {metadata: {finalizers: null}}}
    - sleep: 1s
    - apply: pod/a
    - sleep: 1s
    - apply: pv/pv-data
    - sleep: 5m
    - note: a pod starts on a volume that was made again while its claim stayed bound
    - assert: {pod: a, status: Running}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-other}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-other}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-other}
