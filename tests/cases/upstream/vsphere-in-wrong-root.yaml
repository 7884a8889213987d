apiVersion: volsim/v1
kind: Scenario
metadata: {name: vsphere-in-wrong-root}
spec:
  kubernetes: '1.32'
  nodes:
  - {name: node-1, kubeletRoot: /var/snap/microk8s/common/var/lib/kubelet}
  steps:
  - wait: {pod: a, status: Running, timeout: 2m}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sc}
provisioner: csi.vsphere.vmware.com
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: sc
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - {name: data, mountPath: /data}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: csi-node}
spec:
  selector:
    matchLabels: {app: csi-node}
  template:
    metadata:
      labels: {app: csi-node}
    spec:
      containers:
      - name: registrar
        image: r
        args: [--kubelet-registration-path=/var/snap/microk8s/common/var/lib/kubelet/plugins/csi.vsphere.vmware.com/csi.sock]
        volumeMounts:
        - {name: registry, mountPath: /registration}
        - {name: p, mountPath: /csi}
      - name: driver
        image: d
        securityContext: {privileged: true}
        volumeMounts:
        - {name: k, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}
        - {name: p, mountPath: /csi}
      volumes:
      - name: registry
        hostPath: {path: /var/snap/microk8s/common/var/lib/kubelet/plugins_registry}
      - name: k
        hostPath: {path: /var/snap/microk8s/common/var/lib/kubelet, type: Directory}
      - name: p
        hostPath: {path: /var/snap/microk8s/common/var/lib/kubelet/plugins/csi.vsphere.vmware.com,
          type: DirectoryOrCreate}
