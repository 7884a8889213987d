apiVersion: volsim/v1
kind: Scenario
metadata:
  name: reboot-inline-ephemeral-publish-fails
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  - name: inline.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
  - sleep: 5s
  - inject:
      call: NodePublishVolume
      code: Internal
  - restart: node/node-1
  - sleep: 35s
  - checkpoint: failing
  - delete: pod/a
  - sleep: 45s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
allowVolumeExpansion: true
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
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v
      mountPath: /v
      subPath: s
    - name: i
      mountPath: /i
    - name: m
      mountPath: /m
      subPath: t
  volumes:
  - name: v
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: std
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
  - name: i
    csi:
      driver: inline.example.com
  - name: m
    emptyDir:
      medium: Memory
  nodeName: node-1
