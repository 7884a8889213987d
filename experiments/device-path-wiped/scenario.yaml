# A StatefulSet's pod on an EBS volume is deleted, and its successor comes to the same node. The
# search only varies delays.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: device-path-wiped
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/65246
    volsim/fixed-by: "71074"
    volsim/message: "devicePath is empty"
spec:
  kubernetes: "1.17"
  revert: [71074]
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web-0, status: Running}
    - delete: pod/web-0
  expect:
    verdict: ok
    explore: {verdict: stuck, signature: pods-start/device-path-blank}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  awsElasticBlockStore: {volumeID: "aws://us-east-1a/vol-1"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  serviceName: web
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
