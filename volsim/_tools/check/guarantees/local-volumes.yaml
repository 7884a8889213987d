apiVersion: volsim/v1
kind: Scenario
metadata: {name: local-volumes}
spec:
  nodes: [{name: node-1, directories: [/mnt/a, /mnt/b, /mnt/c]}]
  volumes: [{name: pv-a, owner: 0, mode: "755"}]
  deferred: [pod/c, pod/d]
  steps:
    - remove: {node: node-1, path: /mnt/c}
    - apply: pod/c
    - sleep: 1m
    - restart: kubelet/node-1
    - sleep: 2m
    - note: a local volume needs its path, and a read-only one is never written
    - checkpoint: running
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
    - sleep: 20s
    - note: a local volume is unmounted at the first attempt
    - checkpoint: gone
    - write: {node: node-1, path: /mnt/c, text: a file}
    - apply: pod/c
    - apply: pod/a
    - sleep: 30s
    - apply: pod/d
    - sleep: 30s
    - note: a local volume that is a plain file is refused
    - assert: {pod: c, status: ContainerCreating}
    - note: a pod with another fsGroup does not take a local volume from the pod that has it
    - write: {pod: a, path: /data/file, text: text}
    - delete: pod/c
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-a}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/a}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-b}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/b}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: b}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-b}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-c}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/c}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: c}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-c}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1000, fsGroup: 2000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data, subPath: absent}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: b, readOnly: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]
---
apiVersion: v1
kind: Pod
metadata: {name: d}
spec:
  nodeName: node-1
  securityContext: {runAsUser: 1001, fsGroup: 3000}
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]
