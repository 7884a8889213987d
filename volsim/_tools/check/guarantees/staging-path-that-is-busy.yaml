apiVersion: volsim/v1
kind: Scenario
metadata: {name: staging-path-that-is-busy}
spec:
  steps:
    - wait: {pod: a, status: Running}
    - open:
        as: scanner
        node: node-1
        path: /var/lib/kubelet/plugins/kubernetes.io/csi/disk.example.com/031792dc5275f67a9eac05a8c49414f44ad440adbc41645b08e0cc2348f7644d/globalmount
        cwd: true
    - delete: pod/a
    - sleep: 2m
    - note: a disk stays attached while its staging path is busy, and no longer
    - checkpoint: busy
    - close: scanner
    - sleep: 3m
    - checkpoint: free
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
