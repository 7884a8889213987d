# A machine is deleted and made again under its name. The search only varies delays.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: recreated-node-never-told
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/50721
    volsim/fixed-by: "50806"
    volsim/message: "Volume not attached according to node status"
spec:
  kubernetes: "1.17"
  revert: [50806]
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web-1, status: Running}
    - stop: node/node-1
    - delete: node/node-1
    - detach: {volume: pv-1, node: node-1}
    - sleep: 30s
    - start: node/node-1
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/node-list-dropped}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadOnlyMany]
  gcePersistentDisk: {pdName: disk-1, readOnly: true}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadOnlyMany]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
