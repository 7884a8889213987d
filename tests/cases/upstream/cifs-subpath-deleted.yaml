apiVersion: volsim/v1
kind: Scenario
metadata: {name: cifs-subpath-deleted}
spec:
  kubernetes: '1.19'
  steps:
  - wait: {pod: a, status: Running, timeout: 2m}
  - remove: {node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-data/mount/foo}
  - {sleep: 10s}
  - {delete: pod/a}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: file.csi.azure.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: sc
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data, subPath: foo}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
