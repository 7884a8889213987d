apiVersion: volsim/v1
kind: Scenario
metadata:
  name: csidriver-starts-republishing
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 3s
  - delete: secret/creds
  - patch:
      object: csidriver/net.example.com
      merge:
        spec:
          requiresRepublish: true
  - kill:
      pod: a
  - sleep: 25s
  - checkpoint: patched
  - delete: pod/a
  - sleep: 25s
  - sleep: 6s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-x
    nodePublishSecretRef:
      name: creds
      namespace: default
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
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
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: net.example.com
spec:
  attachRequired: false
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
