# A ReadWriteOncePod claim in use is wanted by a pinned pod, another by a pod after a Job, and a
# third by one whose holder is stopping.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: single-pod-claim-shared
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: low
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - wait:
      pod: j-1
      status: Completed
      timeout: 40s
  - apply: pod/next
  - apply: pod/pinned
  - apply: pod/after
  - delete: pod/low
  - sleep: 5s
  - checkpoint: wanted
  - sleep: 20s
  - checkpoint: later
  - delete: pod/b
  - sleep: 25s
  - sleep: 7s
  deferred:
  - pod/after
  - pod/next
  - pod/pinned
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOncePod
  csi:
    driver: disk.example.com
    volumeHandle: vol-pv-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-y
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOncePod
  csi:
    driver: disk.example.com
    volumeHandle: vol-pv-y
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: y
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-y
  storageClassName: ''
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-z
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOncePod
  csi:
    driver: disk.example.com
    volumeHandle: vol-pv-z
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: z
spec:
  accessModes:
  - ReadWriteOncePod
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-z
  storageClassName: ''
---
apiVersion: v1
kind: Pod
metadata:
  name: low
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
    command:
    - sleep
    - '3600'
  terminationGracePeriodSeconds: 12
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: next
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: x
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
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
---
apiVersion: v1
kind: Pod
metadata:
  name: pinned
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  nodeName: node-1
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: y
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        persistentVolumeClaim:
          claimName: z
---
apiVersion: v1
kind: Pod
metadata:
  name: after
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    persistentVolumeClaim:
      claimName: z
