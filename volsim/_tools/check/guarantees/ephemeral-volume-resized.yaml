apiVersion: volsim/v1
kind: Scenario
metadata: {name: ephemeral-volume-resized}
spec:
  kubernetes: "1.25"
  steps:
    - wait: {pod: a, status: Running}
    - patch: {object: pvc/a-data, merge: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - sleep: 5m
    - note: a generic ephemeral volume grows while its pod runs
    - checkpoint: grown
    - delete: pod/a
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes:
    - name: data
      ephemeral:
        volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
