# An unstage does its work and times out, twice, while the pod is made again.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deleted-with-unstage-timeouts
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - inject:
      call: NodeUnstageVolume
      code: DeadlineExceeded
      effect: true
      delay: 10s
      times: 2
  - delete: pod/a
  - wait:
      call: NodeUnstageVolume
  - wait:
      pod: a
      status: Gone
  - apply: pod/a
  - sleep: 40s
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
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
