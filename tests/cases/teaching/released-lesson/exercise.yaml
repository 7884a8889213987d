# Five processes use the disk that pods a and b share, and pod a will not go.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: five-suspects}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - open: {as: worker, pod: a, path: /data/queue}
    - open: {as: logger, pod: b, path: /data/log}
    - open: {as: scanner, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount/log}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<b>/volumes/kubernetes.io~csi/pv-1/mount/queue}
    - open: {as: bash, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount, cwd: true}
    - delete: pod/a
    - sleep: 30s
    - note: your steps go here
    - wait: {pod: a, status: Gone}
    - assert: {pod: b, canUse: /data}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
