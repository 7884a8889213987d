# What the codes and the usual words of any CSI driver mean. catalogue.py describes the fields.

- kind: access-mode-refused
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'Volume capabilities (\S+ )?not supported'
  - '(MULTI_NODE_MULTI_WRITER|ReadWriteMany|multi node access modes?).{0,60}(not supported|only
    supported|unsupported)'
  - 'invalid AccessModes'
  - 'only AccessModes .* are supported'
  - 'Only support ReadWriteOnce'
  - '(unsupported|not supported?) access ?mode'
  - 'access mode \S+ (is )?not supported'
  - 'Volume capability not supported'
  - 'mountVolume is not supported for access mode'
  - 'specified multi writer with mount access type'
  - 'RWX access mode request is only valid'
  - 'multi-attach is only supported for io2'
  - 'only supports? .{0,20}(ReadWriteOnce|SINGLE_NODE_WRITER)'
  - 'Invalid volume capability access mode|invalid access mode'
  - 'no available storage for access modes'
  - 'capability at index \d+ is not supported'
  - '(does not|doesn.t) support (the )?(access mode|ReadWriteMany|RWX|multi.?node)'
  - 'invalid capability.*access_mode'
  - 'volume capabilities cannot be satisi?fied'
  - '(unsupported|invalid) volume capabilit'
  - 'Only SINGLE_NODE_WRITER|\bRWX\b.{0,40}not supported'
  - '(invalid|unsupported|incompatible) access.?mode'
  - 'code = InvalidArgument desc = .*\bMULTI_NODE_'
  means: the claim asks for an access mode, such as ReadWriteMany, that this driver's volumes
    cannot have
  check: kubectl get pvc {claim} -n {namespace} -o jsonpath='{{.spec.accessModes}}'
  confirms: it lists such a mode
  advice: Ask for ReadWriteOnce, or use a shared filesystem such as NFS.

- kind: bad-parameter
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = InvalidArgument desc = .*(invalid|unknown|unsupported|missing|required) .{0,20}(parameter|option|field|key)'
  - 'Volume context property \S+ not supported'
  - 'invalid option "[^"]+" for volume plugin'
  - 'missing required field \w+'
  - 'specify either IOPS or IOPSPerGb'
  - 'InvalidParameter(Value|Combination): '
  - 'code = InvalidArgument desc = .*(parameter|attribute)s? .{0,40}(is required|missing|must be|not (set|specified|supported))'
  - 'found unknown parameter key'
  - 'fstype specified in parameters with both'
  - '\bValidationException\b'
  - 'invalid (mutable )?(parameter|option)( key)? \S+ (in storage class|for)'
  - 'parsing storage class parameters failed'
  - 'is a required parameter'
  - 'Missing \w+ parameter'
  - 'field is missing, current context'
  - '(volume attribute( key)?|parameter) \S+ (not set|must be provided|cannot be empty|only accepts)'
  - 'parameters? (is |are )?only (applicable|supported)'
  - 'Cannot specify (IOPS|throughput) for disk type'
  - '(is not supported, supported \w+ list|invalid \S+ \S+ in storage class)'
  - '(missing or )?empty (pool name|cluster ID|imageFeatures)|clusterID must be set|missing Ceph monitors'
  - 'Iops to volume size ratio'
  - 'Invalid value for field'
  - 'invalid tokens: '
  - 'Only Disk CachingType'
  - 'invalid input in field'
  - 'config error in \w+ \['
  - 'failed to provision volume.*\b(invalid|unsupported|unknown) (\w+ )?(volume|disk|storage account) ?type\b'
  means: the driver refuses a parameter of the StorageClass or an attribute of the PV, which is
    wrong, missing or unknown to its version
  check: kubectl get storageclasses -o yaml
  confirms: it has what the message names
  advice: Correct it by the documentation of the driver's version. A class or a PV must be made
    again to change that.

- kind: call-hangs
  level: vague
  source: https://github.com/rook/rook/blob/d0c3b9ce6d64/Documentation/Troubleshooting/ceph-csi-common-issues.md
  matches:
  - 'code = DeadlineExceeded'
  - 'code = Aborted desc = .*(already exists|in progress|pending)'
  - '(mount|operation).{0,40}(timed? ?out) after'
  - 'time out\W*$'
  - 'Timeout waiting for mount'
  when: [stage-mount]
  means: the driver's mount call does not return, and its retries are refused or time out behind
    it
  checkOnNode: ps -eo stat,etime,args | grep -e mount -e mkfs -e fsck -e 'rbd '
  gather: the command that the first call waits for; the node plugin's log has that call
  causeIf: [network]
  reasons:
  - cause: '{node} cannot reach the NFS server of a ReadWriteMany Longhorn volume, as a network
      policy or the pod network drops the traffic'
    when: [longhorn, many-nodes]
    shows: an NFS mount that times out
    advice: Allow port 2049 from the node to the share manager.
  - cause: '{node} cannot reach the EFS mount target on port 2049, as a security group or a route
      drops the traffic'
    when: [efs]
    shows: a mount that has waited for long
    advice: Allow TCP 2049 from the nodes in the mount target's security group, and have a mount
      target in the node's VPC and zone.
  - cause: '{node} cannot reach the Ceph monitors or OSDs: the network blocks them, or the driver
      has outdated monitor addresses'
    when: [ceph]
    shows: a mount or rbd map that has waited for long
    advice: Compare the driver's monitor list with `ceph mon dump`, open ports 3300, 6789 and
      6800 to 7300, and then restart the node plugin.
  - cause: the Ceph cluster is unhealthy, with inactive placement groups or no active MDS
    when: [ceph]
    shows: the same, and `ceph status` is not healthy
    advice: Mend Ceph, and then restart the node plugin.
  - cause: '{node} cannot reach {server}: a firewall drops the traffic, or the server is down'
    when: ['!efs', '!ceph']
    shows: a mount that has waited for long
    advice: Open the path to the server (2049 for NFS, 445 for SMB), or bring it back.
  - cause: the storage is well again, and the node plugin is still stuck in an earlier call
    shows: nothing wrong between the node and the storage
    advice: Restart the driver's pod on {node}. If it serves FUSE mounts, that breaks them.
  simulateToo: [hang]

- kind: unmount-hangs
  level: vague
  simulate: [hang]
  source: https://github.com/rook/rook/blob/d0c3b9ce6d64/Documentation/Troubleshooting/ceph-csi-common-issues.md
  matches:
  - 'code = DeadlineExceeded'
  - 'code = Aborted desc = .*(already exists|in progress|pending)'
  when: [stage-unmount]
  means: the driver's unmount does not return, typically as the volume's server does not answer,
    and its retries are refused behind it
  checkOnNode: ps -eo stat,etime,args | grep '^D'
  confirms: a umount or stat has waited for long
  advice: Bring the server back. If it is gone for good, unmount the path with umount -f -l, which
    loses unwritten data.

- kind: controller-call-hangs
  level: vague
  source: https://github.com/rook/rook/blob/d0c3b9ce6d64/Documentation/Troubleshooting/ceph-csi-common-issues.md
  matches:
  - 'code = DeadlineExceeded'
  - 'code = Aborted desc = .*(already exists|in progress|pending)'
  - 'desc = .*context deadline exceeded'
  when: [stage-provision|stage-attach]
  means: the driver's controller does not finish a call in time, and retries are refused behind it
  check: kubectl logs -n DRIVER_NAMESPACE CONTROLLER_POD --all-containers --since=1h
  gather: what the first call waits for
  causeIf: [ceph]
  reasons:
  - cause: the provisioner cannot reach the Ceph monitors or OSDs
    shows: the first call never ends, and `ceph status` is healthy
    advice: Open the network from the provisioner's pod, or correct its monitor list, and then
      restart it.
  - cause: Ceph is unhealthy, as with no OSDs or inactive placement groups
    shows: the first call never ends, and `ceph status` is not healthy
    advice: Mend Ceph, and then restart the provisioner.

- kind: pool-full
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'insufficient free space'
  - 'not enough (free space|capacity)'
  - 'out of space'
  - 'No space left on device'
  - 'No valid (host|backend) was found'
  - '(insufficient|not enough) (\w+ )?(space|capacity|storage)'
  - 'Out of free space'
  - 'insufficient (\w+ )?resources'
  - 'can ?not find enough volume space|does not have enough free space'
  - 'capacity filter failed'
  - 'Insufficient suitable (\w+ )?allocatable extents'
  - 'exceeds? (the )?(available|free|remaining) (space|capacity|storage)'
  - 'size is greater than available space'
  - '507 Insufficient Storage'
  - 'usage of [\d.]+ ?%+ would exceed the limit'
  when: [stage-provision]
  means: the storage pool has no room for the volume where it is wanted
  check: kubectl get pvc -A
  confirms: the requests add up to more than the pool has
  advice: Free or add space, or ask for less.

- kind: untrusted-certificate
  level: general
  source: https://github.com/golang/go/blob/aaca30f6b1d3/src/crypto/x509/verify.go
  matches:
  - 'x509: certificate (signed by unknown authority|has expired|is valid for|is not valid)'
  - 'x509: (cannot validate certificate|certificate relies on legacy)'
  - 'CERTIFICATE_VERIFY_FAILED|self.signed certificate|unable to verify the first certificate'
  - 'tls: (bad certificate|failed to verify certificate)'
  - 'thumbprint does not match'
  when: [stage-provision|stage-attach|stage-mount]
  means: the driver does not trust the TLS certificate of the service that it calls
  check: openssl s_client -connect SERVER:443
  confirms: the certificate is expired, self-signed or for another name
  advice: Give the driver the CA's certificate, or renew the service's.

- kind: backend-unreachable
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/connect.2
  matches:
  - 'dial tcp.*(i/o timeout|connection refused|no such host|no route to host|network is unreachable)'
  - 'Client\.Timeout exceeded|TLS handshake timeout'
  - '\b(ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)\b'
  - 'proxyconnect tcp'
  - '\d: connect: (connection (refused|timed out)|no route to host|network is unreachable)'
  - 'Failed to establish a new connection|Could not connect to the endpoint URL'
  - 'Timed out while waiting for handshake'
  when: [stage-provision|stage-attach|stage-mount]
  means: 'the driver cannot reach the service that the message names: DNS, a firewall or a proxy
    is in the way, or the service is down'
  check: kubectl get pods -A -o wide | grep -i -e csi -e dns
  confirms: the address does not answer from the driver's pod
  advice: Open the path from the driver's pods, or correct the address in its configuration.
  leadsTo: [controller-call-hangs]

- kind: backend-refuses
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = (Unauthenticated|PermissionDenied)'
  - '401 Unauthorized'
  - 'Authentication failed'
  - '\bUnauthorized\b|\b403 Forbidden'
  - '(status|HTTP|response|error) ?(code)?\W{1,3}40[13]\b'
  - '(unable|failed) to authenticate|authentication (error|failure|required)'
  - 'invalid (credentials|token|api.?key|user ?name or password)'
  - '(token|credentials?|password|session) (has |have |is |are )?expired'
  - '\b(AuthFailure|InvalidAccessKeyId|SignatureDoesNotMatch|InvalidClientTokenId|ExpiredToken|WRONGPASS)\b'
  - '^(?!.*(iscsi|iqn\.)).*\b((login|log in|logon) (to \S+ )?(has )?failed|failed to log ?in\b)'
  - '(incorrect|wrong|bad) (user ?name|password|credentials)'
  - 'All configured authentication methods failed'
  - 'Invalid JWT token'
  - '\bAccessDenied\b|\bNotAuthorizedOrNotFound\b|\bInvalidAccessKey'
  - 'Access Key Id you provided does not exist|request signature we calculated does not match'
  - '(insufficient|not enough) (privileges|permissions)|Permission check failed'
  - 'desc = .{0,200}\bAccess Denied\b'
  - 'cannot (create|destroy|set property for) ''[^'']+'': permission denied'
  - 'sudo: (a (terminal|password) is required|no tty present)'
  when: [stage-provision|stage-attach|stage-mount]
  means: the storage refuses the driver's credentials, or they lack a permission
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: every call is refused
  advice: Correct the credentials in the driver's Secret or identity, and restart it.

- kind: bad-volume-handle
  source: https://github.com/kubernetes-sigs/aws-efs-csi-driver/blob/a4fc67600be6/pkg/driver/node.go
  matches:
  - 'volume ID \S+ (is invalid|has an invalid access point ID)'
  - 'failed to get id components'
  - 'in(va|av)lid Disk ?URI'
  - 'failed to get file share name from'
  - 'InvalidVolume(ID)?\.Malformed'
  - 'error parsing volume id'
  - '(invalid|malformed) volume ?(id|handle)\b(?! in request)'
  - 'could not split \S+ into server'
  - 'for parameter volumes? is invalid'
  means: the volumeHandle of {volume} does not have the form that its driver demands
  check: kubectl get pv {volume} -o yaml
  confirms: the volumeHandle differs from the form in the error
  advice: Set the PV's reclaim policy to Retain, and make it again with the right volumeHandle.

- kind: size-refused
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = OutOfRange desc = (?!.*(insufficient|not enough|no space))'
  - 'volume size exceeds the limit specified'
  - '(size|capacity|SizeGb|required bytes).{0,60}(out of range|too (small|large|big)|(smaller|less|lower) than (the )?(min|\d)|(larger|greater|more) than (the )?max|must be (at least|between|greater|larger|a multiple)|not an integer multiple)'
  - 'can ?not (be less than|exceed) (the )?m(in|ax)imum( supported)? volume size'
  - 'Invalid(Data)?DiskSize'
  - 'Disk size cannot be (smaller|larger)'
  - 'Volume of \d+ ?GiB is too (small|large)'
  when: [stage-provision]
  means: the size that the claim asks for is outside the range that the driver allows
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: the request is below or above the limit in the error
  advice: Ask for a size within the range.
  leadsTo: [bad-parameter]

- kind: name-taken
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = AlreadyExists'
  - 'same name and different (size|capacity)'
  when: [stage-provision]
  means: an earlier attempt left a volume of this name on the storage, with another size or other parameters
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: an earlier event shows that attempt's failure
  advice: Make the claim again, which gives it a new name, and delete the volume that is left over.

- kind: attach-precondition
  level: vague
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'Attach failed.*code = FailedPrecondition'
  means: the driver refuses to attach {volume} to {node} as things stand
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get pv {volume} -o yaml
  gather: where it is attached, and where it may be; the driver's log says what it demands
  leadsTo: [not-listed-as-attached]

- kind: attach-exhausted
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'Attach failed.*code = ResourceExhausted'
  means: '{node} already has as many volumes attached as it can take'
  check: kubectl get volumeattachments | grep -c -F {node}; kubectl get csinode {node} -o yaml
  confirms: the machine's limit is lower than the count that the CSINode allows
  advice: Move pods off the node, and lower the driver's volume limit.

- kind: call-not-served
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '(AttachVolume|MountVolume|failed to provision).*code = Unimplemented'
  - 'resize volume.*code = Unimplemented'
  means: the driver does not implement a call that is made of it
  check: kubectl get csidriver {driver} -o yaml
  reasons:
  - cause: the driver has no attach step, and its CSIDriver object is missing or has attachRequired true
    when: [stage-attach]
    shows: that, or NotFound
    advice: 'Make the CSIDriver object with attachRequired: false.'
  - cause: the driver's version does not go with the sidecars' or the kubelet's, or it lacks this feature
    shows: nothing wrong, so compare the versions
    advice: Install the driver and its sidecars from one release that supports your cluster.

- kind: staging-missing
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/csi/service/osutils/linux_os_utils.go
  matches:
  - 'does not appear staged to'
  - 'staging path \S+ for volume \S+ is not a mountpoint'
  - 'special device \S*/globalmount\S* does not exist'
  - 'code = FailedPrecondition desc = .*\bnot staged'
  - 'staging ?path (\S+ )?is not mounted'
  - 'no mount for staging path'
  - 'staging path \S+ was not found mounted'
  means: the kubelet holds {volume} to be staged on {node}, and the driver finds no mount at the staging path
  check: kubectl get pv -o custom-columns=NAME:.metadata.name,HANDLE:.spec.csi.volumeHandle
  reasons:
  - cause: two PVs have the same volumeHandle, so the kubelet staged only one of them
    when: ['!provisioned']
    shows: one handle twice
    advice: Give each PV its own volumeHandle.
  - cause: the staging mount was removed or lost behind the kubelet's back, as in a race with an unstage
      or at a restart of the node or its plugin
    favouredBy: [restarted]
    shows: no handle twice
    advice: Stop the volume's pods on the node so that it is staged afresh, or restart the kubelet.
  - cause: the node plugin does not mount the kubelet's plugins directory with Bidirectional propagation
    favouredBy: [other-root]
    shows: no handle twice, and every volume of the driver fails
    advice: Set the driver's kubelet directory to the kubelet's --root-dir.
  simulateToo: [manifests]

- kind: device-not-found
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'MountDevice failed.*\b(device|lun|disk)s?( path)?( \S+)? (was |is )?not (found|present|visible)'
  - '(MountDevice|SetUp|WaitForAttach|SetUpDevice) failed.*(could ?n.t|cannot|unable to|failed to) (find|discover|detect) (the |any |attached |multipath |block )*(device|lun)\b'
  - 'hit timeout waiting for (namespace )?device node to appear'
  - 'no devices present yet|multipath device not found|failed to discover multipath device'
  - 'unable to attach any nvme devices'
  - 'volume device not found|no block device found|device attach timeout'
  - 'Failed to wait for device to exist'
  - '(MountDevice|SetUp|SetUpDevice) failed.*(timed? ?out|timeout) (while )?waiting for (the )?(\w+ )?device'
  - 'device \S+ not ready'
  - 'MountDevice failed.*(l?stat|open|readlink) /dev/\S+: no such file'
  - 'no iSCSI hosts found|could not get iSCSI device information|failed to find (controller|namespace) device'
  means: the volume counts as attached, but the driver finds no device for it on {node}
  checkOnNode: lsblk -o NAME,SERIAL,TRAN,SIZE; dmesg | tail -20
  reasons:
  - cause: 'the node has no working data path to the storage: its iSCSI, Fibre Channel or NVMe
      connection is down or not set up, or the volume is not mapped to this host'
    when: ['!ebs', '!gce', '!azure-disk', '!vsphere']
    shows: no such disk
    advice: Check the node's initiator, multipathd and storage network, and the volume's host mapping.
  - cause: the disk is there and udev has not linked it, or it was detached behind Kubernetes' back
    shows: the disk without its link, or a detach in the log
    advice: Rescan the bus, or stop the pod so that the volume is attached afresh.

- kind: unpublish-unknown-volume
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '(TearDownAt|UnmountDevice) failed: rpc error: code = NotFound desc = (?!.*(node|device|staging|path|mount)).*volume.*(not
    found|does not exist)'
  means: the driver no longer knows the volume and will not unmount it, and the kubelet goes on
    asking
  check: kubectl get pv {volume} -o yaml
  confirms: the back end, or the driver's own state, has nothing with that handle
  advice: Restore the volume or the driver's record of it. Failing that, and only once the pod's
    containers have stopped, force-delete the pod and unmount the volume on the node.
  leadsTo: [disk-gone]

- kind: unpublish-not-idempotent
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = \w+ desc = .*(not mounted|not a mount ?point)'
  - 'code = \w+ desc = .*no mount point specified'
  when: [stage-unmount]
  means: the volume is already unmounted, and the driver fails the call for that, where CSI demands
    that it succeed
  checkOnNode: findmnt -l | grep -F {volume}
  confirms: it prints nothing, while the error repeats
  advice: Upgrade the driver. Until then remove the empty target directory with rmdir.

- kind: published-otherwise
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '(MountDevice|SetUp|Attach) failed.*code = AlreadyExists'
  means: '{volume} is already attached or mounted there with another access mode, filesystem or
    read-only flag than this pod asks for'
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: Used By lists another pod, which mounts it differently
  advice: Let the pods mount it alike, or stop the other one.

- kind: offline-expansion
  source: https://github.com/kubernetes-csi/external-resizer/blob/beef24d8e070/pkg/controller/controller.go
  matches:
  - 'resize volume .* failed: rpc error: code = FailedPrecondition'
  - 'only supports offline expansion'
  - 'disk resize is only supported on Unattached disk'
  - 'Cannot resize disk \S+ while it is attached|Change in disk property of VM'
  - 'invalid state \w+ for controller volume expansion'
  means: the driver cannot expand a volume while it is attached
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: Used By lists a pod
  advice: Stop its pods until the volume is detached and expanded, and start them again.
  simulate: [resize]

- kind: plugin-denied
  level: vague
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/mkdir.2
  matches:
  - 'rpc error.*\b(mkdir|open|chmod|l?chown|l?stat|remove) /\S+: (permission denied|operation not permitted)'
  when: [stage-mount|stage-unmount, '!nfs', '!ceph']
  means: the driver may not use that path
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  reasons:
  - cause: the path is in a share or FUSE mount that does not give root its rights
    when: [network|fuse]
    shows: the path lies in such a mount
    advice: Give the mount's user access to the directory.
  - cause: its container is not privileged or not root, or SELinux denies it
    shows: every volume fails so
    advice: Run the node plugin privileged and as root.

- kind: no-publish-context
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/driver/node.go
  matches:
  - '(Device path|lun) not provided|missing device path|(PublishContext|DevicePath) must be provided'
  - 'Could not find the volume name from the publish context'
  when: [stage-mount]
  means: 'the node plugin was called without the result of an attach, as the CSIDriver object has
    attachRequired: false, or a trivial attacher marked the volume attached'
  check: kubectl get csidriver {driver} -o yaml
  confirms: attachRequired is false
  advice: Make the CSIDriver again as the driver ships it, and stop the pod so that the volume is
    attached afresh.
  leadsTo: [bad-parameter]

- kind: no-pod-information
  level: general
  source: https://github.com/openebs/lvm-localpv/blob/f3276f4cb264/pkg/driver/agent.go
  matches:
  - 'csi\.storage\.k8s\.io/pod\.\w+.{0,30}(missing|not (found|provided|set))'
  when: [stage-mount]
  means: 'the driver needs the pod''s name or UID, which the kubelet passes only if its CSIDriver
    object has podInfoOnMount: true'
  check: kubectl get csidriver {driver} -o yaml
  confirms: it is absent, or podInfoOnMount is false
  advice: Make the CSIDriver again as this release of the driver ships it.
  leadsTo: [bad-parameter]

- kind: delete-in-use
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'InvalidState|\bin.?use\b|VolumeInUse|attached to|being used by'
  - 'code = FailedPrecondition'
  when: [of-delete]
  means: the storage refuses to delete {volume}, as it is still attached or in use
  check: kubectl get volumeattachments; kubectl get volumesnapshots -A
  reasons:
  - cause: the delete came before the detach had ended
    shows: an attachment that soon goes, or none
    advice: Wait, as the delete is retried.
  - cause: the detach fails, or the disk is attached to a machine that Kubernetes does not know of
    shows: an attachment that stays, or the error goes on without one
    advice: Only once nothing has it mounted, detach it in the storage.
  - cause: it has snapshots, which this storage cannot keep without their volume
    shows: a snapshot of its claim, there or in the storage
    advice: Only if they are not needed, delete those first.
  leadsTo: [disk-in-use, attached-to-other]

- kind: program-output-missing
  level: vague
  source: https://github.com/golang/go/blob/master/src/os/exec_posix.go
  matches:
  - 'rpc error.*exit status (?!32\b)\d+\W*$'
  when: [stage-provision|stage-attach|stage-mount]
  means: a program that the driver ran has failed, and the error lacks its output
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  gather: the command and its output

- kind: resource-exhausted
  level: vague
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = ResourceExhausted(?! desc = grpc: )'
  when: [stage-provision]
  means: the driver has run out of something that the volume needs where it is wanted
  check: kubectl logs -n DRIVER_NAMESPACE CONTROLLER_POD --all-containers --since=1h
  reasons:
  - cause: the storage pool has no room for it
    shows: too little free space
    advice: Free or add space, or ask for less.
  - cause: the account has reached a quota, or a limit on its number of volumes
    shows: a quota or a limit
    advice: Raise it, or delete volumes that are not needed.
  - cause: no storage of the class's kind lies in the chosen zone or node
    shows: no pool that fits the topology
    advice: Correct the class's parameters or allowedTopologies, or add storage there.
