apiVersion: volsim/v1
kind: Scenario
metadata: {name: ephemeral-claim-unmounted}
spec: {}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - {name: app, image: busybox}
  volumes:
  - name: d
    ephemeral:
      volumeClaimTemplate:
        spec:
          storageClassName: s
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s}
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
