apiVersion: volsim/v1
kind: Scenario
metadata:
  name: claim-ref-cleared-while-kubelet-down
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - stop: kubelet/node-1
  - delete:
      object: pod/a
      force: true
  - delete: pvc/data
  - sleep: 4s
  - checkpoint: released
  - patch:
      object: pv/pv-1
      merge:
        spec:
          claimRef: null
  - sleep: 2s
  - apply: pvc/next
  - apply: pod/b
  - sleep: 4s
  - start: kubelet/node-1
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - sleep: 15s
  - checkpoint: reused
  - delete: pod/b
  - sleep: 25s
  - sleep: 9s
  deferred:
  - persistentvolumeclaim/next
  - pod/b
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-1
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: pv-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: next
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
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
      subPath: old
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: old
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: next
