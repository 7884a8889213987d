# A pod with an init container, a local volume and a Secret is deleted while its node is off.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: deleted-while-off-with-init
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - stop: node/node-1
  - delete: pod/a
  - sleep: 5s
  - start: node/node-1
  - sleep: 30s
  - checkpoint: rebooted
  - sleep: 55s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  local:
    path: /mnt/disk
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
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
  volumeName: pv-data
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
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
      mountPath: /data-x
      subPath: x
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data-x
      subPath: x
    - name: tls
      mountPath: /tls
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
