apiVersion: volsim/v1
kind: Scenario
metadata: {name: registration-that-fails}
spec:
  drivers: [{name: files.example.com, kind: network, registersOnce: true}]
  steps:
    - inject: {call: NodeGetInfo, code: Internal}
    - restart: kubelet/node-1
    - sleep: 5s
    - apply: pod/a
    - sleep: 3m
    - note: a pod waits while its driver's registration fails
    - assert: {pod: a, status: ContainerCreating}
    - heal: NodeGetInfo
    - wait: {pod: a, status: Running, timeout: 10m}
    - inject: {call: NodeGetInfo, code: Internal, times: 1}
    - restart: registrar/node-1
    - sleep: 10s
    - apply: pod/b
    - sleep: 15s
    - note: after a success, a failed registration is soon tried again
    - assert: {pod: b, status: Running}
    - delete: pod/a
    - delete: pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: files.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
