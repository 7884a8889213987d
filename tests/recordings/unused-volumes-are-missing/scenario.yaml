apiVersion: volsim/v1
kind: Scenario
metadata:
  name: unused-volumes-are-missing
spec:
  nodes:
  - name: node-1
  drivers:
  - name: inline.example.com
    kind: network
    stage: false
  - name: disk.example.com
    kind: disk
  missing:
  - secret/tls
  - pvc/gone
  steps:
  - sleep: 25s
  - checkpoint: started
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - sleep: 22s
  - sleep: 9s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: inline.example.com
spec:
  attachRequired: false
  volumeLifecycleModes:
  - Ephemeral
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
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
    - name: w
      mountPath: /w
  volumes:
  - name: w
    emptyDir: {}
  - name: tls
    secret:
      secretName: tls
  - name: i
    csi:
      driver: inline.example.com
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
    - name: w
      mountPath: /w
  volumes:
  - name: w
    emptyDir: {}
  - name: gone
    persistentVolumeClaim:
      claimName: gone
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: w
      mountPath: /w
  volumes:
  - name: w
    emptyDir: {}
  - name: e
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: std
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
