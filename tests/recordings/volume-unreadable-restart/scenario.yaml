# A running pod's PV object is removed, so that a restarted kubelet cannot fetch it.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-unreadable-restart}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - stop: controller-manager
    - delete: pv/pv-1
    - patch: {object: pv/pv-1, merge: {metadata: {finalizers: null}}}
    - sleep: 5s
    - restart: kubelet/node-1
    - sleep: 45s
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
