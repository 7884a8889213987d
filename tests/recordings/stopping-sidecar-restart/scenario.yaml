# The kubelet restarts while a pod whose container and sidecar ignore SIGTERM is being deleted; a
# second pod is force-deleted just before.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: stopping-sidecar-restart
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
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - delete: pod/a
  - delete: pod/b
  - sleep: 10s
  - stop: kubelet/node-1
  - delete:
      object: pod/b
      force: true
  - start: kubelet/node-1
  - sleep: 8s
  - checkpoint: restarted
  - sleep: 7s
  - checkpoint: first-grace-over
  - sleep: 25s
  - sleep: 14s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: fs.example.com
spec:
  attachRequired: false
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
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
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
    command:
    - sleep
    - '100000'
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: conf
    configMap:
      name: conf
  initContainers:
  - name: side
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /key
      subPath: key
    restartPolicy: Always
    command:
    - sleep
    - '100000'
  terminationGracePeriodSeconds: 20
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
    command:
    - sleep
    - '100000'
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: conf
    configMap:
      name: conf
  initContainers:
  - name: side
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /key
      subPath: key
    restartPolicy: Always
    command:
    - sleep
    - '100000'
  terminationGracePeriodSeconds: 20
