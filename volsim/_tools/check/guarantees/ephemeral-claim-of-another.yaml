apiVersion: volsim/v1
kind: Scenario
metadata: {name: ephemeral-claim-of-another}
spec:
  drivers: [{name: net.example.com, kind: network}]
  steps:
    - sleep: 1m
    - note: a generic ephemeral volume does not use a claim that was not made for its pod
    - assert: {pod: a, status: ContainerCreating}
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-a-data}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: net.example.com, volumeHandle: vol-a-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a-data}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-a-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes:
    - name: data
      ephemeral:
        volumeClaimTemplate: {spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}
