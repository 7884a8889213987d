apiVersion: volsim/v1
kind: Scenario
metadata: {name: host-path-types}
spec:
  nodes: [{name: node-1, directories: [/srv/folder]}]
  steps:
    - write: {node: node-1, path: /srv/file, text: text}
    - write: {node: node-1, path: /srv/folder/file, text: text}
    - apply: pod/a
    - apply: pod/b
    - apply: pod/c
    - sleep: 1m
    - note: a hostPath is made if its type says so, and one that exists is used as it is
    - assert: {pod: a, canUse: /new-folder}
    - assert: {pod: a, canUse: /new-file}
    - assert: {pod: a, canUse: /folder/file}
    - note: a pod does not start on a hostPath of another kind than its type names
    - assert: {pod: b, status: ContainerCreating}
    - assert: {pod: c, status: ContainerCreating}
    - delete: pod/a
    - delete: pod/b
    - delete: pod/c
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  nodeName: node-1
  containers:
    - name: app
      image: busybox
      volumeMounts:
        - {name: new-folder, mountPath: /new-folder}
        - {name: new-file, mountPath: /new-file}
        - {name: folder, mountPath: /folder}
        - {name: file, mountPath: /file}
  volumes:
    - {name: new-folder, hostPath: {path: /srv/new-folder, type: DirectoryOrCreate}}
    - {name: new-file, hostPath: {path: /srv/new-file, type: FileOrCreate}}
    - {name: folder, hostPath: {path: /srv/folder, type: DirectoryOrCreate}}
    - {name: file, hostPath: {path: /srv/file, type: FileOrCreate}}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /srv/folder, type: FileOrCreate}}]
---
apiVersion: v1
kind: Pod
metadata: {name: c}
spec:
  nodeName: node-1
  containers: [{name: app, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /srv/file, type: DirectoryOrCreate}}]
