apiVersion: volsim/v1
kind: Scenario
metadata:
  name: inline-secret-gone-republish
spec:
  nodes:
  - name: node-1
  drivers:
  - name: inline.example.com
    kind: network
    stage: false
  steps:
  - wait:
      pod: a
      status: Running
  - delete: secret/creds
  - sleep: 2s
  - patch:
      object: pod/a
      merge:
        metadata:
          labels:
            k: v
  - sleep: 12s
  - checkpoint: lost
  - restart: kubelet/node-1
  - sleep: 20s
  - checkpoint: restarted
  - delete: pod/a
  - sleep: 30s
  - sleep: 2s
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: inline.example.com
spec:
  attachRequired: false
  volumeLifecycleModes:
  - Ephemeral
  requiresRepublish: true
  podInfoOnMount: true
---
apiVersion: v1
kind: Secret
metadata:
  name: creds
stringData:
  k: redacted-1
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
    - name: i
      mountPath: /i
  volumes:
  - name: i
    csi:
      driver: inline.example.com
      readOnly: true
      nodePublishSecretRef:
        name: creds
  nodeName: node-1
