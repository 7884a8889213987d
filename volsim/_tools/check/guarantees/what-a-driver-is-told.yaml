apiVersion: volsim/v1
kind: Scenario
metadata: {name: what-a-driver-is-told}
spec:
  drivers: [{name: disk.example.com, kind: disk}, {name: inline.example.com, kind: network}]
  steps:
    - sleep: 1m
    - restart: kubelet/node-1
    - sleep: 2m
    - note: pods run on volumes with secrets, options and attributes
    - checkpoint: running
    - note: a container can write its termination message, also inside a volume
    - write: {pod: c, path: /data/log, text: done}
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {podInfoOnMount: true, requiresRepublish: true}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: inline.example.com}
spec: {attachRequired: false, podInfoOnMount: true, volumeLifecycleModes: [Ephemeral]}
---
apiVersion: v1
kind: Secret
metadata: {name: keys, namespace: storage}
stringData: {user: name}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi:
    driver: disk.example.com
    volumeHandle: vol-data
    fsType: xfs
    volumeAttributes: {tier: fast}
    controllerPublishSecretRef: {name: keys, namespace: storage}
    nodeStageSecretRef: {name: keys, namespace: storage}
    nodePublishSecretRef: {name: keys, namespace: storage}
  mountOptions: [noatime]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-raw}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi:
    driver: disk.example.com
    volumeHandle: vol-raw
    volumeAttributes: {tier: fast}
    controllerPublishSecretRef: {name: keys, namespace: storage}
    nodeStageSecretRef: {name: keys, namespace: storage}
    nodePublishSecretRef: {name: keys, namespace: storage}
  volumeMode: Block
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: raw}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-raw, volumeMode: Block}
---
apiVersion: v1
kind: Secret
metadata: {name: own}
stringData: {token: name}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, terminationMessagePath: /tmp/log, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: raw}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, terminationMessagePath: /data/log, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: inline.example.com, nodePublishSecretRef: {name: own}}}]
