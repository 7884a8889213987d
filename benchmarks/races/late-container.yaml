# Delays alone: a container starts after its deleted pod's volume has gone.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: late-container}
spec:
  kubernetes: "1.20"
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - wait: {call: NodeStageVolume}
    - delete: pod/a
  expect: {verdict: ok, explore: {signature: no-container-on-empty-directory/believed-mounted}}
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
