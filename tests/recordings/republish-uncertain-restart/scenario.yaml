# Republishing times out while a container restarts; then the driver is down while it restarts
# again.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: republish-uncertain-restart
spec:
  drivers:
  - name: fs.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - inject:
      call: NodePublishVolume
      code: DeadlineExceeded
  - kill:
      pod: a
  - sleep: 8s
  - checkpoint: first
  - kill:
      pod: a
  - sleep: 20s
  - checkpoint: second
  - heal: NodePublishVolume
  - sleep: 25s
  - checkpoint: healed
  - delete: pod/a
  - sleep: 10s
  - sleep: 21s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: fs.example.com
spec:
  attachRequired: false
  requiresRepublish: true
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fs.example.com
    volumeHandle: vol-1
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
  volumeName: pv-1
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
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
