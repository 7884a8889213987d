# A pod wants a disk whose detach keeps failing. It works while the controller manager is down.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: detached-while-controller-down}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: ControllerUnpublishVolume, code: DeadlineExceeded}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 20s
    - apply: pod/b
    - sleep: 10s
    - stop: controller-manager
    - heal: ControllerUnpublishVolume
    - sleep: 70s
    - start: controller-manager
    - sleep: 240s
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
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
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
