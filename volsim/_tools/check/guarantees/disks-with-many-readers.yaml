apiVersion: volsim/v1
kind: Scenario
metadata: {name: disks-with-many-readers}
spec:
  nodes: [{name: node-1}, {name: node-2}]
  volumes: [{name: pvc-made, format: ext4}]
  steps:
    - sleep: 2m
    - note: a disk that is only read is attached read-only, and to several nodes
    - checkpoint: running
    - delete: pod/a
    - delete: pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-readers}
spec:
  accessModes: [ReadOnlyMany]
  capacity: {storage: 1Gi}
  gcePersistentDisk: {pdName: readers}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: readers}
spec: {accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-readers}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: pd.csi.storage.gke.io
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: original}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: made}
spec: {accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}, storageClassName: disks, dataSource: {kind: PersistentVolumeClaim, name: original}}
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
        - {name: inline, mountPath: /inline}
        - {name: readers, mountPath: /readers}
        - {name: made, mountPath: /made}
  volumes:
    - {name: inline, gcePersistentDisk: {pdName: inline, readOnly: true}}
    - {name: readers, persistentVolumeClaim: {claimName: readers, readOnly: true}}
    - {name: made, persistentVolumeClaim: {claimName: made, readOnly: true}}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-2
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: inline, mountPath: /inline}
        - {name: readers, mountPath: /readers}
        - {name: made, mountPath: /made}
  volumes:
    - {name: inline, gcePersistentDisk: {pdName: inline, readOnly: true}}
    - {name: readers, persistentVolumeClaim: {claimName: readers, readOnly: true}}
    - {name: made, persistentVolumeClaim: {claimName: made, readOnly: true}}
