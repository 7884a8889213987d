apiVersion: volsim/v1
kind: Scenario
metadata: {name: pods-that-have-ended}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - kill: {pod: a}
    - sleep: 1m
    - note: a pod that never restarts stays failed
    - assert: {pod: a, status: Error}
    - restart: kubelet/node-1
    - sleep: 1m
    - assert: {pod: a, status: Error}
    - restart: controller-manager
    - sleep: 1m
    - note: a controller that starts attaches no disk for a pod that has ended
    - checkpoint: restarted
    - inject: {call: NodeUnpublishVolume, code: Internal}
    - delete: pod/b
    - sleep: 5m
    - note: a deleted pod shows that it has stopped, and stays until its volume is unmounted
    - assert: {pod: b, status: Completed}
    - heal: NodeUnpublishVolume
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
kind: PersistentVolume
metadata: {name: pv-other}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-other}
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
  restartPolicy: Never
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
