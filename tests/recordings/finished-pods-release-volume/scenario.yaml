# A Job's pod succeeds, and a pod that never restarts fails. Both give up the volume that they
# share.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: finished-pods-release-volume
spec:
  drivers:
  - name: fs.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 60s
  - sleep: 12s
  - checkpoint: succeeded
  - kill:
      pod: a
  - sleep: 12s
  - checkpoint: failed
  - sleep: 10s
  - sleep: 11s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-data
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: fs.example.com
    volumeHandle: vol-data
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
  volumeName: pv-data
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
      mountPath: /data-a
      subPath: a
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  template:
    spec:
      nodeName: node-1
      initContainers:
      - name: init
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data-work
          subPath: work
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
      restartPolicy: OnFailure
