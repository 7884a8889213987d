apiVersion: volsim/v1
kind: Scenario
metadata: {name: claim-that-is-made-again}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - sleep: 10s
    - delete: pvc/data
    - patch: {object: pvc/data, merge: {metadata: {finalizers: null}}}
    - sleep: 10s
    - patch: {object: configmap/settings, merge: {data: {second: b}}}
    - sleep: 3m
    - patch: {object: pv/pv-data, merge: {spec: {claimRef: null}}}
    - apply: pvc/data
    - sleep: 4m
    - note: a new key reaches a running pod whose claim was gone for a while
    - assert: {pod: a, canUse: /settings/second}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {first: a}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}, {name: settings, configMap: {name: settings}}]
