apiVersion: volsim/v1
kind: Scenario
metadata: {name: volumes-that-do-not-fit}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - apply: pvc/other
    - apply: pod/b
    - sleep: 2m
    - note: a claim gets no volume that is taken, too small, or of another class or mode
    - checkpoint: waiting
    - delete: pod/a
    - delete: pvc/data
    - sleep: 2m
    - note: a volume that is retained goes to no other claim
    - checkpoint: released
    - patch: {object: pv/pv-data, merge: {spec: {claimRef: null}}}
    - sleep: 2m
    - note: a volume whose claimRef is cleared is bound again
    - assert: {pod: b, status: Running}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-small}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 500Mi}
  csi: {driver: disk.example.com, volumeHandle: vol-small}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-fast}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageClassName: fast
  csi: {driver: disk.example.com, volumeHandle: vol-fast}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-readers}
spec:
  accessModes: [ReadOnlyMany]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-readers}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-raw}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  volumeMode: Block
  csi: {driver: disk.example.com, volumeHandle: vol-raw}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
