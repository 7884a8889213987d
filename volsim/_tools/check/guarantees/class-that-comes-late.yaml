apiVersion: volsim/v1
kind: Scenario
metadata: {name: class-that-comes-late}
spec:
  steps:
    - apply: pvc/data
    - apply: pod/a
    - sleep: 1m
    - inject: {call: CreateVolume, code: ResourceExhausted, times: 2}
    - apply: storageclass/disks
    - sleep: 5m
    - note: a claim gets its volume once its class exists and its driver has room
    - assert: {pod: a, status: Running}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks}
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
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
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
