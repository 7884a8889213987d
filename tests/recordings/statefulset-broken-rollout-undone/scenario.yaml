# An ordered and a parallel StatefulSet roll out a template that cannot be scheduled, and are rolled
# back.
apiVersion: volsim/v1
kind: Scenario
metadata:
  name: statefulset-broken-rollout-undone
spec:
  nodes:
  - name: node-1
  drivers:
  - name: net.example.com
    kind: network
  steps:
  - wait:
      pod: a-1
      status: Running
      timeout: 40s
  - wait:
      pod: b-1
      status: Running
      timeout: 40s
  - patch:
      object: sts/a
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                'no': ne
  - patch:
      object: sts/b
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                'no': ne
  - patch:
      object: sts/c
      merge:
        spec:
          template:
            spec:
              nodeSelector:
                'no': ne
  - sleep: 8s
  - delete: pod/c-0
  - sleep: 8s
  - checkpoint: broken
  - patch:
      object: sts/a
      merge:
        spec:
          template:
            spec:
              nodeSelector: null
  - patch:
      object: sts/b
      merge:
        spec:
          template:
            spec:
              nodeSelector: null
  - patch:
      object: sts/c
      merge:
        spec:
          template:
            spec:
              nodeSelector: null
  - sleep: 20s
  - checkpoint: undone
  - delete: pod/a-1
  - patch:
      object: sts/c
      merge:
        spec:
          replicas: 1
  - sleep: 20s
  - sleep: 11s
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: std
provisioner: net.example.com
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: a
spec:
  selector:
    matchLabels:
      app: a
  template:
    metadata:
      labels:
        app: a
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 2
  serviceName: a
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: std
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: b
spec:
  selector:
    matchLabels:
      app: b
  template:
    metadata:
      labels:
        app: b
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 2
  serviceName: b
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: std
  podManagementPolicy: Parallel
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: c
spec:
  selector:
    matchLabels:
      app: c
  template:
    metadata:
      labels:
        app: c
    spec:
      containers:
      - name: app
        image: busybox
        volumeMounts:
        - name: data
          mountPath: /data
  replicas: 2
  serviceName: c
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      storageClassName: std
  podManagementPolicy: Parallel
