# Pods are deleted with one container that cannot be made (a), an init container that cannot (b), a
# sidecar that cannot (c), and one volume of two missing (d).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: half-started-deleted
spec:
  drivers:
  - name: fs.example.com
    kind: network
    stage: false
  missing:
  - secret/tls
  steps:
  - sleep: 15s
  - checkpoint: tried
  - inject:
      call: NodeUnpublishVolume
      code: Internal
  - delete: pod/a
  - delete: pod/b
  - delete: pod/c
  - delete: pod/d
  - sleep: 12s
  - checkpoint: deleted
  - heal: NodeUnpublishVolume
  - sleep: 25s
  - sleep: 11s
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
      subPath: x
  - name: bad
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: y
    - name: data
      mountPath: /e
      subPathExpr: $(NONE)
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
  initContainers:
  - name: bad
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPathExpr: $(NONE)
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
    - name: data
      mountPath: /data
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  initContainers:
  - name: ok
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPath: z
    restartPolicy: Always
  - name: bad
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
      subPathExpr: $(NONE)
    restartPolicy: Always
---
apiVersion: v1
kind: Pod
metadata:
  name: d
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: data
      mountPath: /data
    - name: tls
      mountPath: /tls
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: tls
    secret:
      secretName: tls
