apiVersion: volsim/v1
kind: Scenario
metadata:
  name: ephemeral-claim-deleted-in-use
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - delete: pvc/a-data
  - sleep: 2s
  - kill:
      pod: a
  - sleep: 8s
  - checkpoint: killed
  - restart: kubelet/node-1
  - sleep: 22s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 35s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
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
      subPath: x
  volumes:
  - name: data
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: fast
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
