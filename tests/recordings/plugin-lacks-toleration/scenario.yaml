apiVersion: volsim/v1
kind: Scenario
metadata:
  name: plugin-lacks-toleration
spec:
  drivers:
  - name: disk.example.com
    kind: disk
  nodes:
  - name: node-1
    taints:
    - key: pool
      effect: NoSchedule
  steps:
  - sleep: 20s
  - checkpoint: no-plugin
  - patch:
      object: ds/csi-node
      merge:
        spec:
          template:
            spec:
              tolerations:
              - operator: Exists
  - wait:
      pod: a
      status: Running
  - sleep: 5s
  - checkpoint: running
  - delete: ds/csi-node
  - sleep: 10s
  - delete: pod/a
  - sleep: 15s
  - sleep: 16s
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: csi-node
spec:
  selector:
    matchLabels:
      app: csi-node
  template:
    metadata:
      labels:
        app: csi-node
    spec:
      containers:
      - name: registrar
        image: busybox
        volumeMounts:
        - name: own
          mountPath: /csi
        - name: registry
          mountPath: /registration
      - name: driver
        image: busybox
        volumeMounts:
        - name: own
          mountPath: /csi
        - name: proc
          mountPath: /host/proc
      volumes:
      - name: own
        hostPath:
          path: /var/lib/kubelet/plugins/disk.example.com
          type: DirectoryOrCreate
      - name: registry
        hostPath:
          path: /var/lib/kubelet/plugins_registry
          type: DirectoryOrCreate
      - name: proc
        hostPath:
          path: /proc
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
