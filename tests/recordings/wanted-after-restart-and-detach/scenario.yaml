# A detach keeps timing out, the controller restarts, a pod comes, and then the detach works.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: wanted-after-restart-and-detach}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - inject: {call: ControllerUnpublishVolume, code: DeadlineExceeded}
    - delete: pod/a
    - wait: {pod: a, status: Gone}
    - sleep: 40s
    - restart: controller-manager
    - sleep: 45s
    - apply: pod/b
    - sleep: 15s
    - heal: ControllerUnpublishVolume
    - sleep: 300s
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
