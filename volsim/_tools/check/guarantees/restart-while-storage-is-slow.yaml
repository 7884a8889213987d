apiVersion: volsim/v1
kind: Scenario
metadata: {name: restart-while-storage-is-slow}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - slow: {volume: pv-data, latency: 2s}
    - kill: {pod: a}
    - sleep: 3s
    - restart: kubelet/node-1
    - sleep: 3m
    - note: a container whose start was cut short starts again
    - assert: {pod: a, status: Running}
    - slow: {volume: pv-data, latency: 0s}
    - delete: pod/a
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
