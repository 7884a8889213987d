apiVersion: volsim/v1
kind: Scenario
metadata:
  name: item-folder-subpath-updated
spec:
  steps:
  - wait:
      pod: a
      status: Running
      timeout: 40s
  - wait:
      pod: b
      status: Running
      timeout: 40s
  - checkpoint: running
  - patch:
      object: configmap/conf
      merge:
        data:
          site: redacted-1
  - sleep: 2s
  - patch:
      object: pod/a
      merge:
        metadata:
          annotations:
            rev: '2'
  - patch:
      object: pod/b
      merge:
        metadata:
          annotations:
            rev: '2'
  - sleep: 5s
  - checkpoint: updated
  - kill:
      pod: a
  - kill:
      pod: b
  - sleep: 8s
  - checkpoint: killed
  - delete:
      object: pod/a
      force: true
  - delete: pod/b
  - sleep: 20s
  - sleep: 11s
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  site: redacted-2
---
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: conf
      mountPath: /etc/conf.d
      subPath: conf.d
  volumes:
  - name: conf
    configMap:
      name: conf
      items:
      - key: site
        path: conf.d/site.conf
---
apiVersion: v1
kind: Pod
metadata:
  name: b
spec:
  nodeName: node-1
  containers:
  - name: app
    image: busybox
    volumeMounts:
    - name: all
      mountPath: /etc/site.conf
      subPath: conf.d/site.conf
  volumes:
  - name: all
    projected:
      sources:
      - configMap:
          name: conf
          items:
          - key: site
            path: conf.d/site.conf
      - downwardAPI:
          items:
          - path: name
            fieldRef:
              fieldPath: metadata.name
