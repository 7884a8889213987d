apiVersion: volsim/v1
kind: Scenario
metadata: {name: volume-with-a-group}
spec:
  volumes: [{name: pv-data, owner: 0, group: 1234, mode: "775"}]
  steps:
    - wait: {pod: a, status: Running}
    - restart: kubelet/node-1
    - sleep: 30s
    - kill: {pod: a}
    - sleep: 30s
    - note: a pod joins the group that its volume's annotation names
    - write: {pod: a, path: /data/file, text: written}
    - checkpoint: written
    - delete: pod/a
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data, annotations: {pv.beta.kubernetes.io/gid: "1234"}}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  nfs: {server: nas, path: /export}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
