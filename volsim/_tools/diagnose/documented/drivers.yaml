# Longhorn, secrets-store, JuiceFS and provisioners of local or NFS directories. catalogue.py describes the fields.

- kind: longhorn-not-scheduled
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-volume-pvc-xxx-not-scheduled.md
  matches:
  - 'volume \S+ not scheduled'
  - 'ReplicaSchedulingFailure'
  - 'replica scheduling failed'
  - 'insufficient storage'
  - 'disks are unavailable'
  - 'No available disk candidates'
  when: [longhorn]
  means: 'Longhorn cannot place the volume''s replicas: too few nodes have a schedulable disk
    with enough space and the right tags'
  check: kubectl get nodes.longhorn.io -n longhorn-system -o yaml
  confirms: the disks are full, reserved or unschedulable
  advice: Add or free space, or lower the size or the number of replicas.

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
    shows: that state
    advice: Wait, or find why that is stuck.

- kind: longhorn-no-node
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'node(\.longhorn\.io)? "?\S+"? not found'
  - 'node \S+ is not ready, couldn''t attach'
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
  when: [longhorn]
  means: Longhorn could not start the volume's engine on {node}
  check: kubectl logs -n longhorn-system -l longhorn.io/component=instance-manager --tail=50
  reasons:
  - cause: 'iSCSI does not work on the node: iscsid is missing or stopped, or SELinux denies it'
    shows: iscsiadm errors
    advice: Install open-iscsi, start iscsid, and load iscsi_tcp.
  - cause: the engine cannot reach its replicas, or the volume is still attached elsewhere
    shows: connection errors, or nothing
    advice: Mend the pod network between nodes, or release the other attachment.

- kind: missing-provider-class
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'failed to get secretproviderclass (?P<name>\S+?),.*not found'
  means: the SecretProviderClass {name} does not exist in the pod's namespace
  check: kubectl get secretproviderclasses -A
  confirms: it is absent, or in another namespace
  advice: Create it in the pod's namespace.

- kind: missing-provider
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/pkg/secrets-store/nodeserver.go
  matches:
  - 'error connecting to provider "(?P<name>[^"]+)"'
  - 'provider not found'
  means: the secrets-store provider is not running on {node}, or its socket is in a directory
    that the driver does not read
  check: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  confirms: it has no provider pod, or one with another providers directory
  advice: Install the provider with the node's tolerations, and give it and the driver one providers
    directory.

- kind: secret-store-refuses
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secrets_manager_provider.go
  matches:
  - 'Failed to fetch (secret|parameters?) from all regions'
  - 'does not have secrets get permission'
  - 'ForbiddenBy(Rbac|Policy|Firewall|Connection)'
  - 'Code: 403\. Errors'
  - 'Caller is not authorized'
  when: [secrets-store]
  means: the secret store does not give the pod's identity that secret
  check: kubectl logs -n PROVIDER_NAMESPACE PROVIDER_POD --since=1h
  reasons:
  - cause: the identity's role or policy lacks the permission, or the store's firewall refuses
      the node
    shows: access denied
    advice: Grant the pod's identity read access to the secret, and allow its network.
  - cause: the secret's name or region in the SecretProviderClass is wrong
    shows: not found
    advice: Correct the SecretProviderClass.

- kind: secret-too-large
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'grpc: received message larger than max'
  when: [secrets-store]
  means: the secrets are larger than the 4 MiB that the driver accepts from a provider
  check: kubectl get secretproviderclasses -n {namespace} -o yaml
  confirms: it lists that much
  advice: Raise the driver's --max-call-recv-msg-size.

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

- kind: pool-full
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = ResourceExhausted'
  - 'insufficient free space'
  - 'not enough (free space|capacity)'
  - 'out of space'
  when: [stage-provision]
  means: the storage pool has no room for the volume where it is wanted
  check: kubectl get pvc -A
  confirms: the requests add up to more than the pool has
  advice: Free or add space, or ask for less.
