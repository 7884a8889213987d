apiVersion: volsim/v1
kind: Scenario
metadata: {name: file-left-in-a-staging-path}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - write: {node: node-1, path: /var/lib/kubelet/plugins/kubernetes.io/csi/volumeDevices/staging/pv-data/meta.json, text: x}
    - delete: pod/a
    - sleep: 1m
    - note: a block volume is released though its driver has left a file
    - checkpoint: released
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec: {accessModes: [ReadWriteOnce], volumeMode: Block, capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: vol-data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
