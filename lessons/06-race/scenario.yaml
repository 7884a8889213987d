# A pod is deleted. Nothing fails, but its driver takes a quarter of a second to unstage.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: race}
spec:
  kubernetes: "1.24"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: NodeUnstageVolume, delay: 250ms}
    - wait: {pod: web, status: Running}
    - delete: pod/web
  expect:
    verdict: ok
    explore: {verdict: leak, signature: nothing-leaks/volume-data-lost}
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
metadata: {name: web}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
