# Two pods share a volume, and one is force-deleted while their node is off.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-skips-publish
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/119921
    volsim/fixed-by: "119923"
spec:
  kubernetes: "1.25"
  nodes: [{name: node-1}]
  drivers: [{name: fs.example.com, kind: network, stage: false}]
  steps:
    - wait: {pod: a, status: Running}
    - wait: {pod: b, status: Running}
    - stop: node/node-1
    - delete: {object: pod/a, force: true}
    - start: node/node-1
  expect: {verdict: unsafe, signature: no-container-on-empty-directory/found-mount-trusted}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: fs.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteMany]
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
