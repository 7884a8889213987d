apiVersion: volsim/v1
kind: Scenario
metadata:
  name: shared-resize-reboot
spec:
  nodes:
  - name: node-1
  - name: node-2
  drivers:
  - name: net.example.com
    kind: network
    expand: online
  steps:
  - wait:
      pod: a
      status: Running
  - wait:
      pod: b
      status: Running
  - wait:
      pod: c
      status: Running
  - sleep: 3s
  - stop: node/node-1
  - patch:
      object: pvc/x
      merge:
        spec:
          resources:
            requests:
              storage: 2Gi
  - sleep: 8s
  - start: node/node-1
  - sleep: 35s
  - checkpoint: back
  - restart: kubelet/node-2
  - sleep: 30s
  - sleep: 2s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: net.example.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  storageClassName: fast
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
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
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-2
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: x
      mountPath: /x
      subPath: s
  volumes:
  - name: x
    persistentVolumeClaim:
      claimName: x
---
apiVersion: v1
kind: Pod
metadata:
  name: c
spec:
  nodeName: node-2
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
      readOnly: true
