apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stage-secret-gone-restart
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
  - sleep: 3s
  - delete: secret/creds
  - restart: kubelet/node-1
  - sleep: 25s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 35s
  - sleep: 1s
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
    nodeStageSecretRef:
      name: creds
      namespace: default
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
kind: Secret
metadata:
  name: creds
stringData:
  k: redacted-1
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
