# A process on the host opens a file through a pod's subPath, and never closes it.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: subpath-held-open}
spec:
  kubernetes: "1.34"
  nodes: [{name: node-1}]
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volume-subpaths/pv-1/app/0/log}
    - delete: pod/a
    - sleep: 1m
  expect: {verdict: stuck, signature: pods-terminate/open-file}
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
        - {name: data, mountPath: /data, subPath: app}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
