apiVersion: volsim/v1
kind: Scenario
metadata:
  name: volume-forced-away-while-detach-fails
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - inject:
      call: ControllerUnpublishVolume
      code: Internal
  - delete: pod/a
  - sleep: 25s
  - delete: pvc/x
  - delete: pv/pv-x
  - sleep: 5s
  - checkpoint: terminating
  - patch:
      object: pv/pv-x
      merge:
        metadata:
          finalizers: null
  - sleep: 2s
  - heal: ControllerUnpublishVolume
  - sleep: 45s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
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
    - name: x
      mountPath: /x
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
