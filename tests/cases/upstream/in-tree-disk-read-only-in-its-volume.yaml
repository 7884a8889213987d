apiVersion: volsim/v1
kind: Scenario
metadata: {name: in-tree-disk-read-only-in-its-volume}
spec:
  kubernetes: '1.17'
  nodes:
  - {name: node-1}
  - {name: node-2}
  steps:
  - {sleep: 3m}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: v}
spec:
  storageClassName: ''
  accessModes: [ReadOnlyMany]
  capacity: {storage: 1Gi}
  gcePersistentDisk: {pdName: m, readOnly: true, fsType: ext4}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: ''
  accessModes: [ReadOnlyMany]
  resources:
    requests: {storage: 1Gi}
  volumeName: v
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data, readOnly: true}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data, readOnly: true}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
  nodeName: node-2
