# Two replicas on one node mount one disk read-only.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: gce-pd-second-reader
  annotations:
    volsim/upstream: https://github.com/kubernetes/kubernetes/issues/19953
    volsim/fixed-by: "26351"
spec:
  kubernetes: "1.2"
  nodes: [{name: node-1}]
  steps:
    - wait: {pod: web-1, status: Running}
    - wait: {pod: web-2, status: Running}
  expect: {verdict: stuck, signature: pods-start/attached-twice}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadOnlyMany]
  gcePersistentDisk: {pdName: data-disk, fsType: ext4, readOnly: true}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadOnlyMany]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 2
  selector: {app: web}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: busybox
          volumeMounts:
            - {name: data, mountPath: /data, readOnly: true}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}
