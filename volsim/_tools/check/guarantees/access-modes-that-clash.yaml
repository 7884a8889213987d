apiVersion: volsim/v1
kind: Scenario
metadata: {name: access-modes-that-clash}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - sleep: 1m
    - note: a volume with access modes that CSI cannot express is not attached
    - assert: {pod: a, status: ContainerCreating}
    - delete: pod/a
    - sleep: 3m
    - patch: {object: pv/pv-data, merge: {spec: {accessModes: [ReadWriteOnce]}}}
    - apply: pod/a
    - wait: {pod: a, status: Running}
    - patch: {object: pv/pv-data, merge: {spec: {accessModes: [ReadWriteOnce, ReadOnlyMany]}}}
    - note: a volume is detached whatever its access modes have become
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
