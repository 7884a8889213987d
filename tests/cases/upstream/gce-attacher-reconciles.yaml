apiVersion: volsim/v1
kind: Scenario
metadata: {name: gce-attacher-reconciles}
spec:
  nodes: [{name: node-1}]
  steps:
    - stop: kubelet/node-1
    - wait: {call: ControllerPublishVolume}
    - sleep: 10s
    - detach: {volume: pv-1, node: node-1}
    - start: kubelet/node-1
    - wait: {pod: a, status: Running, timeout: 10m}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: pd.csi.storage.gke.io, volumeHandle: vol-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-1}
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-1}}]
