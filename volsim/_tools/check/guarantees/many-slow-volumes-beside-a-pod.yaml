apiVersion: volsim/v1
kind: Scenario
metadata: {name: many-slow-volumes-beside-a-pod}
spec:
  drivers: [{name: disk.example.com, kind: disk}]
  steps:
    - inject: {call: NodeStageVolume, delay: 110s, times: 8}
    - apply: statefulset/slow
    - sleep: 40s
    - apply: pod/a
    - sleep: 50s
    - note: a pod starts while many other volumes of its node wait for their driver
    - assert: {pod: a, status: Running}
    - sleep: 2m
    - inject: {call: NodeUnpublishVolume, delay: 110s, times: 8}
    - delete: statefulset/slow
    - sleep: 20s
    - delete: pod/a
    - sleep: 50s
    - note: a pod goes while many other volumes of its node wait for their driver
    - checkpoint: gone
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example.com
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: slow}
spec:
  replicas: 8
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: slow}}
  template:
    metadata: {labels: {app: slow}}
    spec:
      containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: disks, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], storageClassName: disks, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
