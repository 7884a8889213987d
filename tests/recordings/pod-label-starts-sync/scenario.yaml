# A label is put on a pod whose ConfigMap has been deleted (a), and on one whose driver republishes
# and fails (b).
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: pod-label-starts-sync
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
  - sleep: 6s
  - delete: configmap/conf
  - inject:
      call: NodePublishVolume
      code: Internal
      times: 1
  - sleep: 3s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            v: '2'
  - patch:
      object: pod/b
      merge:
        metadata:
          annotations:
            v: '2'
  - sleep: 8s
  - checkpoint: labelled
  - delete: pod/a
  - delete: pod/b
  - sleep: 10s
  - sleep: 21s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  key: one
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: fs.example.com
spec:
  attachRequired: false
  requiresRepublish: true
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
    - name: conf
      mountPath: /conf
  volumes:
  - name: conf
    configMap:
      name: conf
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
