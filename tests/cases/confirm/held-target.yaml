# A process on the node holds a pod's volume open while the pod is deleted.
apiVersion: volsim/v1
kind: Scenario
metadata: {name: held-target}
spec:
  kubernetes: "1.24"
  drivers: [{name: disk.example, kind: disk}]
  steps:
    - wait: {pod: a, status: Running}
    - open: {as: backup, node: node-1, path: /var/lib/kubelet/pods/<a>/volumes/kubernetes.io~csi/pvc-data/mount/log}
    - delete: pod/a
    - sleep: 15s
    - checkpoint: held
    - close: backup
    - sleep: 60s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
