apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-that-names-anothers-volume}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - apply: pvc/other
    - apply: pod/b
    - sleep: 3m
    - note: a pod does not get a volume to which its claim is not bound
    - assert: {pod: b, status: ContainerCreating}
    - delete: pod/a
    - delete: pod/b
    - delete: pvc/other
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
