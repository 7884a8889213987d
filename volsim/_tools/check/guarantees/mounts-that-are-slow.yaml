apiVersion: volsim/v1
kind: Scenario
metadata: {name: mounts-that-are-slow}
spec:
  steps:
    - delay: {site: mount, duration: 5s}
    - delay: {site: umount, duration: 5s}
    - apply: pod/a
    - sleep: 2m
    - note: a pod starts and goes though every mount and unmount takes seconds
    - assert: {pod: a, status: Running}
    - delete: pod/a
    - sleep: 2m
    - assert: {pod: a, status: Gone}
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
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: data, mountPath: /data, subPath: sub}
        - {name: share, mountPath: /share}
        - {name: memory, mountPath: /memory}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: share, nfs: {server: nas, path: /share}}
    - {name: memory, emptyDir: {medium: Memory}}
