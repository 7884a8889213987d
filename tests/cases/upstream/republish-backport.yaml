apiVersion: volsim/v1
kind: Scenario
metadata: {name: republish-backport}
spec:
  kubernetes: "1.35.6"
  nodes: [{name: node-1}]
  drivers: [{name: net.example.com, kind: network, stage: false}]
  steps:
    - wait: {pod: a, status: Running}
    - umount: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pv-1/mount}
    - inject: {call: NodePublishVolume, code: Internal}
    - sleep: 3m
    - delete: pod/a
    - wait: {pod: a, status: Gone, timeout: 5m}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: net.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
  volumeName: pv-1
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: net.example.com}
spec: {attachRequired: false, requiresRepublish: true}
