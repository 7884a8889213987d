# A node loses the label that a running pod selects, and its kubelet restarts.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: selected-label-lost
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  nodes:
  - name: node-1
    labels:
      disk: ssd
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - patch:
      object: node/node-1
      merge:
        metadata:
          labels:
            disk: null
  - sleep: 2s
  - checkpoint: unlabelled
  - restart: kubelet/node-1
  - sleep: 30s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 30s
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
  nodeSelector:
    disk: ssd
