# A pod is force-deleted and another takes its place on the node. The search may reboot the node.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-skips-stage
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/117513
    volsim/fixed-by: "115268"
    volsim/cause: lost-with-power
spec:
  kubernetes: "1.25"
  nodes: [{name: node-1}]
  drivers: [{name: fs.example.com, kind: network, checksStaging: false}]
  steps:
    - wait: {pod: a, status: Running}
    - delete: {object: pod/a, force: true}
    - apply: pod/b
  faults: {max: 1, kinds: [reboot-node]}
  expect:
    verdict: ok
    explore: {verdict: unsafe, signature: no-container-on-empty-directory/believed-mounted}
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
