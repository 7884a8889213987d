apiVersion: volsim/v1
kind: Scenario
metadata:
  name: nested-subpaths-of-one-claim
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - checkpoint: running
  - stop: kubelet/node-1
  - kill:
      pod: a
      container: reader
  - sleep: 3s
  - start: kubelet/node-1
  - sleep: 30s
  - checkpoint: restarted
  - delete:
      object: pod/a
      force: true
  - sleep: 25s
  - sleep: 11s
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
      mountPath: /srv
      subPath: site
    - name: data
      mountPath: /srv/up
      subPath: site/up
    - name: data
      mountPath: /all
  - name: reader
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /srv
      subPath: site
      readOnly: true
    - name: data
      mountPath: /srv/up
      subPath: other
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
