apiVersion: volsim/v1
kind: Scenario
metadata:
  name: detach-lacks-secret
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: disk.example.com
    kind: disk
  deferred:
  - pod/b
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - delete: secret/creds
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
      timeout: 30s
  - apply: pod/b
  - sleep: 27s
  - checkpoint: stuck
  - apply: secret/creds
  - sleep: 55s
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
    controllerPublishSecretRef:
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-2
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
