# The ephemeral claims of a finished Job's pod, of an unscheduled pod and of a force-deleted pod are
# deleted or collected.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: ephemeral-claims-of-ended-pods
spec:
  nodes:
  - name: node-1
  drivers:
  - name: disk.example.com
    kind: disk
  steps:
  - wait:
      pod: j-1
      status: Completed
      timeout: 40s
  - wait:
      pod: f
      status: Running
      timeout: 40s
  - delete: pvc/j-1-v0
  - delete: pvc/u-v0
  - delete:
      object: pod/f
      force: true
  - sleep: 25s
  - checkpoint: deleted
  - delete: job/j
  - delete: pod/u
  - sleep: 15s
  - sleep: 16s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: disk.example.com
---
apiVersion: batch/v1
kind: Job
metadata:
  name: j
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: v0
          mountPath: /v0
      volumes:
      - name: v0
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: 1Gi
              storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: u
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  nodeSelector:
    'no': ne
  volumes:
  - name: v0
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
          storageClassName: std
---
apiVersion: v1
kind: Pod
metadata:
  name: f
spec:
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: v0
      mountPath: /v0
  volumes:
  - name: v0
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 1Gi
          storageClassName: std
