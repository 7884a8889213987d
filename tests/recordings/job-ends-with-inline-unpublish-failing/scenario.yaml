apiVersion: volsim/v1
kind: Scenario
metadata:
  name: job-ends-with-inline-unpublish-failing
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
  - inject:
      call: NodeUnpublishVolume
      volume: creds
      code: Unavailable
  - apply: job/load
  - sleep: 50s
  - checkpoint: done
  - restart: kubelet/node-1
  - sleep: 22s
  - checkpoint: restarted
  - delete: job/load
  - sleep: 12s
  - checkpoint: deleted
  - heal: NodeUnpublishVolume
  - sleep: 50s
  - sleep: 12s
  deferred:
  - job/load
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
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
kind: PersistentVolumeClaim
metadata:
  name: out
spec:
  storageClassName: std
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: load
spec:
  template:
    metadata:
      labels:
        app: load
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: creds
          mountPath: /creds
          readOnly: true
        - name: out
          mountPath: /out
          subPathExpr: runs/$(NS)
        env:
        - name: NS
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
      volumes:
      - name: creds
        csi:
          driver: inline.example.com
          readOnly: true
      - name: out
        persistentVolumeClaim:
          claimName: out
      restartPolicy: Never
