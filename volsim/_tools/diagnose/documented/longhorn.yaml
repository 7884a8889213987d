# Longhorn. catalogue.py describes the fields.

- kind: longhorn-not-scheduled
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-volume-pvc-xxx-not-scheduled.md
  matches:
  - 'volume \S+ not scheduled'
  - 'ReplicaSchedulingFailure'
  - 'replica scheduling failed'
  - 'insufficient storage'
  - 'disks are unavailable'
  - 'No available disk candidates'
  - 'volume \S+ has no scheduled replicas'
  - 'cannot schedule \d+ more bytes to disk'
  - '(specified )?(node|disk) tag \S+ does not exist|tags not fulfilled'
  when: [longhorn]
  means: 'Longhorn cannot place the volume''s replicas: too few nodes have a schedulable disk
    with enough space and the right tags'
  check: kubectl get nodes.longhorn.io -n longhorn-system -o yaml
  confirms: the disks are full, reserved or unschedulable
  advice: Add or free space, or lower the size or the number of replicas.
  leadsTo: [longhorn-not-ready, webhook-denies]

- kind: longhorn-no-pending-pod
  source: https://github.com/longhorn/longhorn-manager/blob/00781d00f33a/csi/node_server.go
  matches:
  - 'no Pending workload pods for volume'
  means: Longhorn publishes a volume only if one of the pods that it lists for it is Pending, or
    all are Running
  check: kubectl get volumes.longhorn.io {volume} -n longhorn-system -o jsonpath='{{.status.kubernetesStatus}}'
  reasons:
  - cause: pods that have ended still name the claim
    shows: a pod that is Failed or Succeeded
    advice: Delete those pods.
  - cause: Longhorn's list is behind the cluster
    shows: a status that the pod no longer has
    advice: Wait for the retry, or replace the pod.

- kind: longhorn-not-ready
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'is not ready for workloads'
  when: [longhorn]
  means: Longhorn does not consider the volume usable
  check: kubectl describe volumes.longhorn.io {volume} -n longhorn-system
  reasons:
  - cause: its replicas cannot be scheduled, for lack of disk space or of nodes
    shows: Scheduled is False
    advice: Add or free space, or lower the size or the number of replicas.
  - cause: it is faulted, as all its replicas have failed
    shows: robustness is faulted
    advice: Bring the replicas' disks back, and salvage it.
  - cause: it is still being restored, cloned or detached
    favouredBy: [cloned, other-terminating, node-down]
    shows: that state
    advice: Wait, or find why that is stuck.

- kind: longhorn-no-node
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'node(\.longhorn\.io)? "?\S+"? not found'
  - 'node \S+ is not ready, couldn''t attach'
  - 'cannot find longhorn manager on node'
  when: [longhorn]
  means: Longhorn's manager is not running on {node}, so volumes cannot attach there
  check: kubectl get pods -n longhorn-system -o wide
  confirms: the node has no ready longhorn-manager
  advice: Let Longhorn's components run on that node, through its tolerations and node selector.

- kind: longhorn-attach-fails
  level: vague
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'volume \S+ failed to attach to node'
  - 'volume \S+ (is attaching|has no ready controller)'
  when: [longhorn]
  means: Longhorn has not attached the volume to {node}
  check: kubectl logs -n longhorn-system -l longhorn.io/component=instance-manager --tail=50
  gather: why the volume's engine does not start

- kind: longhorn-no-engine
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/manager/volume.go
  matches:
  - 'engine image \S+ is not deployed'
  means: Longhorn's engine image is not deployed on {node} or on the nodes of the replicas, as its
    DaemonSet is not scheduled or not ready there
  check: kubectl get pods -n longhorn-system -l longhorn.io/component=engine-image -o wide
  confirms: one of those nodes has no ready pod
  advice: Let that DaemonSet run on the node, through Longhorn's taint-toleration setting.

- kind: longhorn-no-share
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/node_server.go
  matches:
  - 'share not yet available'
  - 'share should be available before the mount'
  - 'Waiting for volume share to be available'
  means: the share manager, the NFS server of this ReadWriteMany Longhorn volume, is not running
  check: kubectl describe pod share-manager-{volume} -n longhorn-system
  confirms: it is absent, pending or failing
  advice: Mend what its events and log name. It must be scheduled, and attach the volume itself.

- kind: longhorn-restoring
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/manager/volume.go
  matches:
  - 'volume \S+ is (restoring data|pending restoring)'
  when: [longhorn]
  means: Longhorn is still restoring the volume from a backup
  check: kubectl describe volumes.longhorn.io {volume} -n longhorn-system
  confirms: its Restore condition is True
  advice: Wait, or mend the backup target if the restore makes no progress.

- kind: longhorn-no-frontend
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/node_server.go
  matches:
  - 'volume \S+ frontend is disabled'
  - 'invalid frontend type'
  means: the Longhorn volume offers no block device, as it is in maintenance mode or has another frontend
  check: kubectl get volumes.longhorn.io {volume} -n longhorn-system -o yaml
  confirms: disableFrontend is true, or the frontend is not blockdev
  advice: Detach it in Longhorn, so that the pod can attach it.

- kind: longhorn-no-passphrase
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/node_server.go
  matches:
  - 'missing passphrase for encrypted volume'
  means: the volume is encrypted, and its PV names no Secret that has CRYPTO_KEY_VALUE
  check: kubectl get pv {volume} -o yaml
  confirms: nodeStageSecretRef is absent, or names a Secret without that key
  advice: Give the class and the PV their node-stage and node-publish Secrets.

- kind: longhorn-detached
  level: vague
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/node_server.go
  matches:
  - 'hasn.t been attached yet'
  when: [longhorn]
  means: Kubernetes holds {volume} to be attached, and Longhorn does not
  check: kubectl get volumes.longhorn.io {volume} -n longhorn-system
  reasons:
  - cause: Longhorn detached it when its engine crashed or all its replicas failed, as after a
      hard restart of the node
    shows: detached, or faulted
    advice: Salvage a faulted volume, and scale the workload down and up.
  - cause: the attach is still under way
    shows: attaching
    advice: Wait. If it lasts, read the log of the instance manager.

- kind: longhorn-clone-size
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/manager/volume.go
  matches:
  - 'size of target volume .* is different than size of source volume'
  means: Longhorn clones a volume only at the size of its source
  check: kubectl get pvc -n {namespace}
  confirms: the two claims differ in size
  advice: Clone it at the source's size, and expand it afterwards.

- kind: longhorn-not-shared
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/node_server.go
  matches:
  - 'requires shared access but is not marked for shared use'
  means: the PV is ReadWriteMany, and the Longhorn volume behind it has the access mode rwo
  check: kubectl get volumes.longhorn.io {volume} -n longhorn-system -o yaml
  confirms: accessMode is rwo
  advice: Detach the volume, and change its access mode in Longhorn.

- kind: longhorn-faulted
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/manager/volume.go
  matches:
  - 'volume (\S+ )?is (in )?faulted'
  - 'all replicas (are|have) failed'
  when: [longhorn]
  means: all the volume's replicas have failed, as after their nodes or disks went down or filled
    up
  check: kubectl get replicas.longhorn.io -n longhorn-system -o wide | grep -F {volume}
  confirms: none is running
  advice: Bring the replicas' disks back, free space on them, and salvage the volume.
  leadsTo: [longhorn-not-ready]

- kind: longhorn-backing-image
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'unable to (create missing|retrieve) backing image|for preparing backing image'
  means: the backing image that the class names does not exist, and its parameters do not say how
    to fetch it
  check: kubectl get backingimages.longhorn.io -n longhorn-system
  confirms: it is absent or failed
  advice: Create the backing image, or correct the class.
