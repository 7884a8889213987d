apiVersion: volsim/v1
kind: Scenario
metadata:
  name: staging-data-and-volume-removed
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - sleep: 2s
  - remove:
      node: node-1
      path: /var/lib/kubelet/plugins/kubernetes.io/csi/pv/pv-x/vol_data.json
  - delete: pv/pv-x
  - patch:
      object: pv/pv-x
      merge:
        metadata:
          finalizers: null
  - sleep: 3s
  - delete: pod/a
  - sleep: 35s
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-x
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteMany
  csi:
    driver: net.example.com
    volumeHandle: vol-x
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeName: pv-x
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
