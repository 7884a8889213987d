# A node reboots under pods of each restart policy, with init containers and a shared volume.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: policies-after-reboot
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - wait:
      pod: b
      status: Running
      timeout: 60s
  - wait:
      pod: c
      status: Running
      timeout: 60s
  - restart: node/node-1
  - sleep: 40s
  - checkpoint: rebooted
  - delete: pod/a
  - delete: pod/b
  - sleep: 25s
  - sleep: 7s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fs.example.com
    volumeHandle: vol-data
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-data
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  initContainers:
  - name: init
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-a
      subPath: a
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  initContainers:
  - name: init
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-b
      subPath: b
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  restartPolicy: OnFailure
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-c
      subPath: c
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  restartPolicy: Never
