# A node reboots while a pod with a Secret, a local volume and a subPath is stopping, and while
# another never-restarting pod has failed.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stopping-pod-rebooted
spec:
  nodes:
  - name: node-1
    directories:
    - /mnt/disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - kill:
      pod: b
  - sleep: 4s
  - delete: pod/a
  - sleep: 3s
  - restart: node/node-1
  - sleep: 20s
  - checkpoint: rebooted
  - delete: pod/b
  - sleep: 12s
  - sleep: 19s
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
  volumeName: pv-1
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
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: a
    - name: tls
      mountPath: /key
      subPath: key
    command:
    - sleep
    - '100000'
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
  terminationGracePeriodSeconds: 60
  restartPolicy: Always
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
      subPath: b
    - name: tls
      mountPath: /key
      subPath: key
    command:
    - sleep
    - '100000'
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
  terminationGracePeriodSeconds: 60
  restartPolicy: Never
