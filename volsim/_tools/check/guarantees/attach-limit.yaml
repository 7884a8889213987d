apiVersion: volsim/v1
kind: Scenario
metadata: {name: attach-limit}
spec:
  drivers: [{name: ebs.csi.aws.com, maxVolumes: 1}]
  steps:
    - inject: {call: ControllerPublishVolume, code: Internal}
    - sleep: 3m
    - note: a pod is not failed for another error of its attach
    - assert: {pod: a, status: ContainerCreating}
    - heal: ControllerPublishVolume
    - wait: {pod: a, status: Running, timeout: 10m}
    - apply: pod/b
    - sleep: 3m
    - note: a pod is failed if its node has no room for its disk
    - assert: {pod: b, status: VolumeAttachmentLimitExceeded}
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - delete: pod/b
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: ebs.csi.aws.com}
spec: {nodeAllocatableUpdatePeriodSeconds: 60}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-other}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-other}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-other}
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
