apiVersion: volsim/v1
kind: Scenario
metadata:
  name: mounts-nested-in-files-volumes
spec:
  nodes:
  - name: node-1
  steps:
  - sleep: 25s
  - checkpoint: started
  - patch:
      object: configmap/conf
      merge:
        data:
          app.ini: y2
  - sleep: 2s
  - patch:
      object: pod/deep
      merge:
        metadata:
          annotations:
            touched: a
  - patch:
      object: pod/over
      merge:
        metadata:
          annotations:
            touched: a
  - sleep: 8s
  - checkpoint: updated
  - delete: pod/deep
  - delete: pod/over
  - delete: pod/secret
  - delete: pod/sub
  - sleep: 18s
  - sleep: 13s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  app.ini: x
---
apiVersion: v1
kind: Secret
metadata:
  name: tls
stringData:
  key: redacted-1
---
apiVersion: v1
kind: Pod
metadata:
  name: deep
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
    - name: w
      mountPath: /conf/a
    - name: v
      mountPath: /conf/a/b
  volumes:
  - name: conf
    configMap:
      name: conf
  - name: w
    emptyDir: {}
  - name: v
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: over
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
    - name: w
      mountPath: /conf/app.ini
  volumes:
  - name: conf
    configMap:
      name: conf
  - name: w
    emptyDir: {}
---
apiVersion: v1
kind: Pod
metadata:
  name: secret
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
    - name: tls
      mountPath: /conf/tls
    - name: w
      mountPath: /conf/tls/tmp
  volumes:
  - name: conf
    configMap:
      name: conf
  - name: w
    emptyDir: {}
  - name: tls
    secret:
      secretName: tls
---
apiVersion: v1
kind: Pod
metadata:
  name: sub
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /conf
    - name: conf
      mountPath: /conf/copy.ini
      subPath: app.ini
  volumes:
  - name: conf
    configMap:
      name: conf
