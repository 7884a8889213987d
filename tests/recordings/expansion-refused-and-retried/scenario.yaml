apiVersion: volsim/v1
kind: Scenario
metadata:
  name: expansion-refused-and-retried
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 2m
  - inject:
      call: NodeExpandVolume
      code: FailedPrecondition
  - patch:
      object: pvc/data
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 110s
  - heal: NodeExpandVolume
  - sleep: 70s
  - checkpoint: healed
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: sc
provisioner: disk.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: sc
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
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
