apiVersion: volsim/v1
kind: Scenario
metadata:
  name: nfs-name-not-resolved
spec:
  steps:
  - wait:
      pod: a
      status: Running
  - stop: dns/pv-1
  - apply: pod/b
  - sleep: 20s
  - checkpoint: unresolved
  - delete: pod/a
  - wait:
      pod: a
      status: Gone
  - start: dns/pv-1
  - wait:
      pod: b
      status: Running
  - sleep: 10s
  - sleep: 20s
  deferred:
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
  - ReadWriteMany
  nfs:
    server: nas
    path: /export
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
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
