apiVersion: volsim/v1
kind: Scenario
metadata:
  name: volume-zone-labels
spec:
  nodes:
  - name: node-1
    labels:
      topology.kubernetes.io/zone: z1
  steps:
  - wait:
      pod: b
      status: Running
  - sleep: 25s
  - checkpoint: settled
  - sleep: 5s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-a
  labels:
    failure-domain.beta.kubernetes.io/zone: z1
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-a
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
spec:
  storageClassName: ''
  volumeName: pv-a
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: a
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-b
  labels:
    topology.kubernetes.io/zone: z1
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-b
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
spec:
  storageClassName: ''
  volumeName: pv-b
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-c
  labels:
    topology.kubernetes.io/zone: z1
    topology.kubernetes.io/region: r1
spec:
  csi:
    driver: disk.example.com
    volumeHandle: pv-c
  storageClassName: ''
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: c
spec:
  storageClassName: ''
  volumeName: pv-c
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: c
