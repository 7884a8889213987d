apiVersion: volsim/v1
kind: Scenario
metadata: {name: cephfs-relabelled}
spec:
  kubernetes: 1.24.7
  nodes:
  - {name: node-1, selinux: true}
  steps:
  - wait: {pod: w-1, status: Running, timeout: 2m}
  - patch:
      object: deployment/w
      merge:
        spec: {replicas: 2}
  - wait: {pod: w-2, status: Running, timeout: 2m}
  - write: {pod: w-1, path: /data/f, text: x}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: cephfs.csi.ceph.com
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: w}
spec:
  selector:
    matchLabels: {app: w}
  template:
    metadata:
      labels: {app: w}
    spec:
      containers:
      - name: app
        image: busybox
        securityContext: {runAsUser: 1001}
        volumeMounts:
        - {name: data, mountPath: /data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
      securityContext: {fsGroup: 1001}
