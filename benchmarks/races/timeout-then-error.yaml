# Two faults: a final error follows a stage that timed out, and wipes its uncertainty.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: timeout-then-error}
spec:
  kubernetes: "1.34"
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: NodeStageVolume}
    - delete: {object: pod/a, force: true}
  faults: {max: 2, kinds: [csi-error, csi-timeout]}
  expect: {verdict: ok, explore: {signature: no-detach-under-live-filesystem/forgotten-mount}}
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
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
