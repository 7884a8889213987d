apiVersion: volsim/v1
kind: Scenario
metadata: {name: selinux-relabelling}
spec:
  nodes: [{name: node-1, selinux: true}]
  drivers: [{name: disk.example.com, kind: disk}, {name: plain.example.com, kind: disk}]
  steps:
    - sleep: 1m
    - note: a volume that is not mounted with a label is relabelled for its pod
    - assert: {pod: a, canUse: /data}
    - assert: {pod: b, canUse: /data}
    - note: a pod whose containers ask for different labels for one mount does not start
    - assert: {pod: f, status: ContainerCreating}
    - delete: pod/f
    - apply: pod/c
    - apply: pod/d
    - apply: pod/e
    - sleep: 1m
    - note: a pod with another level starts on a volume that is relabelled
    - assert: {pod: c, canUse: /data}
    - note: an unconfined container takes no volume from its pod
    - assert: {pod: d, canUse: /data}
    - assert: {pod: e, canUse: /data}
    - assert: {pod: b, canUse: /data}
    - delete: pod/a
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {seLinuxMount: true}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: plain.example.com}
spec: {seLinuxMount: false}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-plain}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: plain.example.com, volumeHandle: vol-plain}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: plain}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-plain}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-other}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-other}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-other}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {seLinuxOptions: {level: "s0:c1,c9"}}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: plain}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  securityContext: {seLinuxOptions: {level: "s0:c2,c9"}, seLinuxChangePolicy: Recursive}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  securityContext: {seLinuxOptions: {level: "s0:c3,c9"}}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: plain}}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, securityContext: {privileged: true}, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: e}
spec:
  nodeName: node-1
  securityContext: {seLinuxOptions: {type: spc_t}, seLinuxChangePolicy: Recursive}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: Pod
metadata: {name: f}
spec:
  nodeName: node-1
  containers:
    - {name: app, image: busybox, securityContext: {seLinuxOptions: {level: "s0:c4,c9"}}, volumeMounts: [{name: data, mountPath: /data}]}
    - {name: other, image: busybox, securityContext: {seLinuxOptions: {level: "s0:c5,c9"}}, volumeMounts: [{name: data, mountPath: /data}]}
  volumes: [{name: data, persistentVolumeClaim: {claimName: other}}]
