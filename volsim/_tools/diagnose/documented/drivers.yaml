# JuiceFS, and provisioners of local or NFS directories. catalogue.py describes the fields.

- kind: juicefs-mount-pod
  level: vague
  source: https://github.com/juicedata/juicefs-csi-driver/blob/5e5a4b3b9b82/pkg/juicefs/mount/process_mount.go
  matches:
  - 'mount (pod )?(\S+ )?isn''t ready in'
  - 'mount point is not ready'
  means: 'the JuiceFS mount pod has not mounted the filesystem: it is not scheduled, cannot pull
    its image, or cannot reach the metadata engine or object storage'
  check: kubectl get pods -A -l app.kubernetes.io/name=juicefs-mount -o wide
  confirms: the node's mount pod is not ready
  advice: Read that pod's events and log.

- kind: local-path-helper
  source: https://github.com/rancher/local-path-provisioner/blob/9fa2a62eda44/provisioner.go
  matches:
  - 'create process timeout after \d+ seconds'
  means: 'local-path-provisioner''s helper pod did not finish: it cannot pull its image, start
    on the node, or write the directory'
  check: kubectl get pods -A | grep helper-pod
  confirms: one is stuck or failing
  advice: Read that pod's events, and make its image and path available.

- kind: local-path-no-node
  source: https://github.com/rancher/local-path-provisioner/blob/9fa2a62eda44/provisioner.go
  matches:
  - 'configuration error, no node was specified'
  means: local-path-provisioner needs the scheduler's choice of node, and its class binds Immediately
  check: kubectl get storageclasses
  confirms: VOLUMEBINDINGMODE is Immediate
  advice: 'Make the class again with volumeBindingMode: WaitForFirstConsumer.'

- kind: export-not-writable
  source: https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner/blob/59a3ca2cd10f/cmd/nfs-subdir-external-provisioner/provisioner.go
  matches:
  - '(unable to create directory to provision new pv|failed to make subdirectory).*(permission
    denied|read-only file system|operation not permitted)'
  means: the provisioner may not create directories in the NFS export, which squashes root, is
    read-only or belongs to another user
  check: showmount -e {server}
  confirms: the server's /etc/exports lacks rw or no_root_squash for it
  advice: Make the exported directory writable for the provisioner, or export it with rw and no_root_squash.
