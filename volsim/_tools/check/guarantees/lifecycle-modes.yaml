apiVersion: volsim/v1
kind: Scenario
metadata: {name: lifecycle-modes}
spec:
  drivers: [{name: persistent.example.com, kind: network}, {name: inline.example.com, kind: network}]
  deferred: [pod/c]
  steps:
    - sleep: 3m
    - note: a driver is used only in the lifecycle modes that it declares
    - assert: {pod: a, status: ContainerCreating}
    - assert: {pod: b, status: ContainerCreating}
    - delete: pod/a
    - delete: pod/b
    - delete: csidriver/inline.example.com
    - apply: pod/c
    - sleep: 1m
    - note: an inline volume waits for its CSIDriver
    - assert: {pod: c, status: ContainerCreating}
    - apply: csidriver/inline.example.com
    - sleep: 3m
    - assert: {pod: c, status: Running}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: persistent.example.com}
spec: {attachRequired: false}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: inline.example.com}
spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: inline.example.com, volumeHandle: vol-data}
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
  volumes: [{name: data, csi: {driver: persistent.example.com}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, csi: {driver: inline.example.com}}]
