apiVersion: volsim/v1
kind: Scenario
metadata: {name: single-pod-claim-preempts}
spec:
  kubernetes: '1.26'
  steps:
  - wait: {pod: a, status: Running, timeout: 2m}
  - {apply: pod/b}
  - wait: {pod: b, status: Running, timeout: 2m}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: sc
  accessModes: [ReadWriteOncePod]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: hi}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
  priorityClassName: hi
