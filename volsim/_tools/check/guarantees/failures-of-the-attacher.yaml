apiVersion: volsim/v1
kind: Scenario
metadata: {name: failures-of-the-attacher}
spec:
  kubernetes: "1.29"
  nodes: [{name: node-1}, {name: node-2}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: attacher
    - inject: {call: ControllerUnpublishVolume, code: Internal, effect: true}
    - delete: pod/a
    - sleep: 1m
    - note: a volume whose detach fails is no longer listed as attached
    - checkpoint: failing
    - apply: pod/b
    - sleep: 45s
    - note: a failed detach does not keep a disk from the next node
    - assert: {pod: b, status: Running}
    - heal: ControllerUnpublishVolume
    - delete: pod/b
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
  nodeName: node-2
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
