# Two static CephFS volumes have one path, so each is a reference to the other.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: cephfs-one-path-twice}
spec:
  kubernetes: 1.22.2
  steps:
  - wait: {pod: a, status: Running}
  - wait: {pod: b, status: Running}
  - {delete: pod/a}
  - {delete: pod/b}
  - wait: {pod: a, status: Gone}
  - wait: {pod: b, status: Gone}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-one}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi:
    driver: rook-ceph.cephfs.csi.ceph.com
    volumeHandle: h1
    volumeAttributes: {clusterID: rook-ceph, fsName: myfs, staticVolume: 'true', rootPath: /volumes/g/v}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: one}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: pv-one
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-two}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi:
    driver: rook-ceph.cephfs.csi.ceph.com
    volumeHandle: h2
    volumeAttributes: {clusterID: rook-ceph, fsName: myfs, staticVolume: 'true', rootPath: /volumes/g/v}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: two}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: pv-two
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: one}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: two}
