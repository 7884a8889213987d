# Five processes use the disk that pods web and worker share, and pod web will not go.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: five-suspects}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: web, status: Running}
    - wait: {pod: worker, status: Running}
    - open: {as: nginx, pod: web, path: /data/queue}
    - open: {as: logger, pod: worker, path: /data/log}
    - open: {as: scanner, node: node-1, path: /var/lib/kubelet/pods/<web>/volumes/kubernetes.io~csi/pv-1/mount/log}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<worker>/volumes/kubernetes.io~csi/pv-1/mount/queue}
    - open: {as: bash, node: node-1, path: /var/lib/kubelet/pods/<web>/volumes/kubernetes.io~csi/pv-1/mount, cwd: true}
    - delete: pod/web
    - sleep: 30s
    - note: your steps go here
    - wait: {pod: web, status: Gone}
    - assert: {pod: worker, canUse: /data}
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
---
apiVersion: v1
kind: Pod
metadata: {name: worker}
spec:
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
