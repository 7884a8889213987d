apiVersion: volsim/v1
kind: Scenario
metadata: {name: fs-group-that-fails}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - disk: {volume: pv-data, state: shut-down}
    - apply: pod/b
    - sleep: 1m
    - note: a pod does not start on a volume whose ownership could not be set
    - assert: {pod: b, status: ContainerCreating}
    - delete: pod/a
    - delete: pod/b
    - sleep: 1m
    - note: such a volume is released
    - checkpoint: gone
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data, fsType: xfs}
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
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
