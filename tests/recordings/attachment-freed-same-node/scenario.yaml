apiVersion: volsim/v1
kind: Scenario
metadata:
  name: attachment-freed-same-node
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
  - sleep: 27s
  - checkpoint: stuck
  - patch:
      object: volumeattachment/pv-x
      merge:
        metadata:
          finalizers: null
  - sleep: 2s
  - apply: pod/a
  - sleep: 30s
  - checkpoint: back
  - heal: ControllerUnpublishVolume
  - delete: pod/a
  - sleep: 28s
  - sleep: 13s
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
