# Block devices, fsck, mkfs and the kernel's filesystems. catalogue.py describes the fields.

- kind: device-claimed
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-volume-with-multipath.md
  matches:
  - 'already mounted or mount point busy'
  - 'is apparently in use by the system'
  - '/dev/\S+ is in use\.'
  - 'cannot open /dev/\S+: Device or resource busy'
  - 'device already in use and mounted elsewhere'
  - '/dev/\S+ already mounted on'
  means: something else on {node} has claimed the block device
  checkOnNode: lsblk; multipath -ll
  reasons:
  - cause: multipathd has taken the device into a device-mapper map
    when: ['!ebs', '!gce', '!azure-disk']
    favouredBy: [longhorn, iscsi]
    shows: an mpath device under the disk
    advice: Blacklist the device in /etc/multipath.conf and restart multipathd, or have the driver
      use the multipath device.
  - cause: the device is still mounted, in another namespace or with other options, or LVM on the
      host has activated it
    shows: a mount point or a volume group on the disk
    advice: Stop what uses it, and unmount or deactivate that.

- kind: filesystem-damaged
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'fsck.? found errors on device'
  - 'UNEXPECTED INCONSISTENCY'
  - 'Structure needs cleaning'
  - 'Metadata (corruption|CRC error) detected'
  - 'Corruption (of in-memory data|detected)'
  - 'run xfs_repair'
  - 'EXT4-fs error.*(checksum|corrupt|deleted inode referenced|bad (entry|block bitmap))'
  - 'bad message\W*$'
  - 'contains a file system with errors'
  - 'Unattached inode'
  - 'file ?system (is )?corrupt'
  - 'file ?system.{0,40}\b(damaged|corrupted)\b'
  - 'Resize inode not valid|Journal superblock is corrupt|error loading journal'
  - 'Filesystem Resize failed due to filesystem errors'
  - 'log mount/recovery failed|Failed to recover (intents|EFIs)'
  - 'open_ctree failed|parent transid verify failed'
  - 'probably corrupted filesystem on'
  means: the filesystem on {volume} is corrupt, beyond what an automatic fsck mends, as after
    a crash, a lost device or two writers
  checkOnNode: dmesg | grep -i -e ext4 -e xfs
  confirms: it reports the damage
  advice: Take a snapshot, stop the pods, and run e2fsck or xfs_repair by hand on the unmounted
    device; or restore a backup.
  leadsTo: [bad-superblock, io-error, read-only-filesystem]

- kind: bad-superblock
  level: general
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'wrong fs type, bad option, bad superblock'
  - 'mounting /dev/\S+ on \S+ failed: Invalid argument'
  when: ['!network']
  means: the kernel refuses to mount the device; its log says why
  checkOnNode: dmesg | tail -20; lsblk -f
  reasons:
  - cause: a mount option is not valid for this filesystem
    when: [mount-options]
    shows: an unrecognized option
    advice: Correct mountOptions in the PV.
  - cause: the XFS was made by a newer mkfs, with features that the node's kernel lacks
    when: [xfs, '!cloned']
    shows: unknown or unsupported features
    advice: Use a newer kernel, or format without those features.
  - cause: the XFS volume is a clone or a restored snapshot, and has the UUID of one that is mounted
      on the node
    when: [xfs, '!nouuid']
    favouredBy: [cloned]
    shows: duplicate UUID
    advice: Add nouuid to mountOptions.
  - cause: the filesystem is corrupt, or its mkfs was cut short
    shows: a bad superblock or checksum
    advice: Take a snapshot, and repair it with fsck.
  - cause: the device has another filesystem than fsType says, or a partition table
    shows: another type
    advice: Set fsType, or the partition, to what the disk has.

- kind: duplicate-uuid
  source: https://github.com/torvalds/linux/blob/c900529f3d91/fs/xfs/xfs_mount.c
  matches:
  - 'Filesystem has duplicate UUID'
  means: 'XFS refuses a second filesystem with one UUID: the volume is a clone of one on this
    node, or its earlier mount still lives'
  checkOnNode: lsblk -f
  confirms: two devices have the UUID, or an old mount remains
  advice: Add nouuid to mountOptions, or unmount the old mount.
  leadsTo: [bad-superblock]

- kind: filesystem-too-new
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-mount-failure-with-xfs-filesystem.md
  matches:
  - 'Superblock has unknown (read-only compatible|incompatible) features'
  - 'unsupported optional features'
  - 'has unsupported feature\(s\)'
  - 'Get a newer version of e2fsck'
  - 'Filesystem has unsupported (read-only )?feature'
  means: the filesystem was made by a newer mkfs, with features that this node's kernel or e2fsprogs
    lacks
  checkOnNode: uname -r
  confirms: the kernel or tools are older than the driver's mkfs
  advice: Upgrade the node, or format new volumes without those features through the class's mkfs
    parameters.
  leadsTo: [bad-superblock]

- kind: other-filesystem
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'it already contains (?P<name>[\w ,]+)\. Mount error'
  - 'Configured to mount disk \S+ as \S+ but current format is (?P<name>[\w ]+)'
  - 'already formatted with (other|different) filesystem'
  - 'FsType don''t match'
  means: the disk already holds {name}, which is not the volume's fsType, and it is never formatted
    over
  checkOnNode: lsblk -f
  confirms: it shows that content
  advice: Set fsType, or the partition, to what the disk has. For mpath_member, keep multipathd
    off the device.
  leadsTo: [bad-superblock]

- kind: unformatted-read-only
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'cannot mount unformatted disk'
  - 'failed to mount unformatted volume as read only'
  - 'cannot publish unformatted disk'
  means: the disk is blank and is mounted read-only, so it cannot be formatted
  check: kubectl get pv {volume} -o yaml
  confirms: it is read-only, or ReadOnlyMany
  advice: Mount it writable once and fill it, or make it from a snapshot.

- kind: too-small-for-xfs
  source: https://github.com/longhorn/longhorn-manager/blob/5ddaa369fa7e/csi/controller_server.go
  matches:
  - 'Filesystem must be larger than 300MB'
  - 'XFS filesystems with size \d+, smaller than'
  - 'too small, need at least \d+ blocks'
  means: the volume is smaller than the 300 MB that XFS needs
  check: kubectl get pvc {claim} -n {namespace}
  confirms: its size is below that
  advice: Ask for at least 300Mi, or use ext4.

- kind: missing-tool
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'executable file not found in \$PATH'
  - 'executable not found in \$PATH'
  - '\b[\w.-]+: command not found'
  - '\bsh: (line )?(\d+: )?(exec: )?[\w./-]+: not found'
  - 'fork/exec \S+: no such file or directory'
  - '(chroot|nsenter|env): (failed to (run command|execute)|can.t execute) .{0,80}No such file'
  - 'spawn \S+ ENOENT'
  - 'exit status 127\b'
  when: [stage-mount|stage-provision|stage-attach|stage-unmount]
  means: a program that the volume plugin runs, such as mkfs, rbd or iscsiadm, is not installed
    where the plugin runs
  checkOnNode: command -v mkfs.ext4 mkfs.xfs rbd iscsiadm
  confirms: it is missing there, or in the image of the kubelet, the controller manager or the
    driver
  advice: Install it there, or use a CSI driver whose image has it.

- kind: resize-refused
  source: https://github.com/tytso/e2fsprogs/blob/a9f482e55f3c/resize/online.c
  matches:
  - 'Permission denied to resize filesystem'
  - 'There are errors in the filesystem, so online resizing is not allowed'
  - 'resize2fs: (Operation not permitted|Permission denied)'
  means: the kernel refuses to grow the mounted filesystem, and the pending resize fails each
    mount
  checkOnNode: dmesg | grep -i ext4
  reasons:
  - cause: ext4 has recorded errors in the filesystem, and allows no online resize until fsck
      has run
    shows: errors in the filesystem
    advice: Take a snapshot, stop the pod, and run e2fsck -f on the unmounted device.
  - cause: the node plugin lacks CAP_SYS_RESOURCE
    shows: nothing
    advice: Run the plugin privileged.

- kind: resize-needs-fsck
  source: https://github.com/tytso/e2fsprogs/blob/a9f482e55f3c/resize/main.c
  matches:
  - 'Please run ''e2fsck -f'
  means: resize2fs will not grow an unmounted filesystem that has not been checked since its last
    mount
  checkOnNode: lsblk -f
  confirms: the device is not mounted
  advice: Take a snapshot, run e2fsck -f on the unmounted device, and let the resize be tried
    again.

- kind: device-lost
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-volume-readonly-or-io-error.md
  matches:
  - 'Remounting filesystem read-only'
  - 'Aborting journal on device'
  - 'Detected aborted journal'
  - 'Shutting down filesystem'
  - 'Filesystem has been shut down'
  - '[Ll]og I/O [Ee]rror'
  - '(I/O|critical medium|critical target) error,? (on )?dev'
  - 'rejecting I/O to offline device'
  - 'session recovery timed out'
  - 'detected conn error'
  - 'FAILED Result: hostbyte='
  - 'Sense Key : (Medium|Hardware) Error'
  - 'lost (a?sync )?page write'
  - 'JBD2: .*error'
  - 'error -5 reading directory block'
  means: I/O to the volume's device failed, and its filesystem has gone read-only or shut down;
    it stays so until it is mounted afresh
  checkOnNode: dmesg -T | grep -i -e 'I/O error' -e iscsi -e ext4 -e xfs
  reasons:
  - cause: the Longhorn engine crashed or lost its connection to all replicas, from a network
      outage, CPU starvation or a slow or full disk
    when: [longhorn]
    favouredBy: [longhorn]
    shows: errors on the volume's device
    advice: Scale the workload down and up to mount it afresh, and mend the network or the resources
      of the instance managers.
  - cause: the connection to the storage was lost, or the disk was detached under the filesystem
    when: ['!longhorn']
    shows: connection or device errors first
    advice: Restore the path, and then scale the workload down and up to mount it afresh.
  - cause: the disk or the filesystem is damaged
    shows: medium or checksum errors alone
    advice: Take a snapshot, and run fsck on the unmounted device.
  leadsTo: [read-only-filesystem, io-error, superblock-unreadable, format-fails]

- kind: device-absent
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/driver/node.go
  matches:
  - 'Failed to find device path'
  - 'Unable to find Device path'
  - 'failed to find disk on lun'
  - 'Error when getting device path'
  - 'error verifying GCE PD'
  - 'disk: \S+ not attached to node'
  - 'special device /dev/\S+ does not exist'
  - 'The file /dev/\S+ does not exist and no size was specified'
  - 'Could not find attached'
  - 'Timeout waiting for device'
  - 'no fc disk found'
  - 'failed to find device for the volumeID'
  - 'cannot find Lun for disk'
  - 'findDiskByLun.* (failed|timed out)'
  - 'MountDevice failed.*code = NotFound desc = .*not attached to'
  - '/dev/\S+ is not a (valid )?block device'
  - 'Device size reported to be zero'
  - 'WaitForAttach failed within timeout'
  - 'device /dev/\S+ is not found'
  means: the volume counts as attached, but its device has not appeared on {node}
  checkOnNode: lsblk -o NAME,SERIAL,SIZE; ls -l /dev/disk/by-id
  reasons:
  - cause: the VM lacks disk.EnableUUID, so its disks show no serial number
    when: [vsphere]
    favouredBy: [vsphere]
    shows: disks without a serial
    advice: Set disk.EnableUUID=TRUE on each node's VM, and restart it.
  - cause: the disk is not really attached, though its VolumeAttachment says so, as after a detach
      behind Kubernetes' back, a new machine, or an attach whose failure the driver missed
    shows: no such disk
    advice: Stop the pod, let the VolumeAttachment go or delete it, and start the pod again.
  - cause: udev has not made the link that the driver looks for, or the node has not rescanned
      its bus
    favouredBy: [san]
    shows: the disk, without its link
    advice: Run udevadm trigger or rescan, and install the cloud's udev rules in the node's image.
  simulateToo: [attach]

- kind: mount-busy
  level: general
  simulate: [busy, dead-fuse]
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/umount.2
  matches:
  - '(target|device) is busy'
  - '(unmount|umount).*device or resource busy'
  means: the mount is busy, so it cannot be unmounted or its directory removed
  checkOnNode: volsim collect --node -o bundle && volsim diagnose bundle
  reasons:
  - cause: a process on the node has a file or its working directory in it
    shows: that process
    advice: End the process.
  - cause: another mount sits inside it, or a container with a hostPath over the kubelet's root
      holds a copy
    shows: that mount
    advice: Unmount it, and give such a hostPath HostToContainer propagation.

- kind: still-a-mount-point
  level: general
  simulate: [busy, dead-fuse]
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/rmdir.2
  matches:
  - '\b(unlinkat|remove|rmdir) (?P<path>[^\s:]+): device or resource busy'
  - 'failed to rmdir\(\) (volume|subpath) at path (?P<path>[^\s:]+): device or resource busy'
  means: '{path} cannot be removed, as it is still a mount point'
  checkOnNode: grep -l -F {path} /proc/[0-9]*/mountinfo
  reasons:
  - cause: another mount namespace holds a copy of the mount, as that of a container with a hostPath
      over the kubelet's root or of a containerized kubelet, and a kernel before 3.18 counts that
    shows: some processes, but not PID 1
    advice: Restart those processes, and give such a hostPath HostToContainer propagation. On RHEL 7
      set fs.may_detach_mounts=1.
  - cause: something is still mounted there on the host, as when mounts were stacked or the kubelet
      took it for unmounted
    shows: PID 1 too
    advice: Unmount it, until findmnt no longer lists it.
  leadsTo: [mount-busy]

- kind: dead-fuse-in-empty-dir
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/emptydir/empty_dir.go
  matches:
  - '(?P<path>/[^\s"]+~empty-dir/[^\s:"]+): transport endpoint is not connected'
  when: [stage-unmount]
  means: a container mounted a FUSE filesystem in a Bidirectional emptyDir and ended without
    unmounting it; the kubelet only deletes an emptyDir's files, and cannot pass the dead mount
  checkOnNode: findmnt -l | grep -F {path}
  confirms: it lists a fuse mount
  advice: Unmount that path on the node, and have the container unmount it in a preStop hook.
  leadsTo: [orphaned-directory]

- kind: dead-fuse
  level: general
  source: https://github.com/juicedata/juicefs-csi-driver/blob/5e5a4b3b9b82/docs/en/administration/troubleshooting-cases.md
  matches:
  - '(transport endpoint|socket) is not connected'
  - 'Socket not connected'
  means: the FUSE daemon that served this mount has died, and a dead mount never recovers
  check: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  reasons:
  - cause: the daemon runs in the node plugin or a mount pod, which restarted, was upgraded or
      was killed for memory
    when: ['!gluster']
    shows: that pod is younger than the workload, or has restarts
    advice: Replace the pods that use the volume on {node}. Run the daemon outside the plugin's
      pod if the driver can, and drain nodes before you upgrade it.
  - cause: the daemon crashed, lost its servers, or was killed with the kubelet's cgroup
    shows: no restart there
    advice: Replace the pods that use the volume, and read the daemon's log.
  simulateToo: [dead-fuse, outage]
  leadsTo: [orphaned-directory]

- kind: stale-handle
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man3/errno.3
  matches:
  - 'stale (NFS )?file handle'
  - 'NFS: server \S+ error: fileid changed'
  means: the server no longer knows the file handle of this mount, and the node goes on using
    the stale mount
  checkOnNode: findmnt -l -t nfs,nfs4,cifs,ceph -o TARGET | xargs timeout 5 stat -c %n
  reasons:
  - cause: the server restarted or failed over, or the share or a directory in it was deleted and
      re-created while it was mounted
    shows: a stale file handle
    advice: Stop every pod that uses the volume on {node}, unmount what stays, and start them
      again. For NFS, give the export a fixed fsid.
  simulateToo: [server, stale, stale]
  leadsTo: [orphaned-directory, hung-storage]

- kind: host-down
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man3/errno.3
  matches:
  - 'host is down'
  means: the SMB mount has lost its server and cannot reconnect, as the server restarted, moved,
    or no longer takes the mount's credentials
  checkOnNode: dmesg | grep -i cifs
  confirms: it logs failing reconnects
  advice: Bring the server back or correct the Secret, and stop every pod that uses the volume
    on {node}, so that it is mounted afresh.
  leadsTo: [orphaned-directory]

- kind: io-error
  level: vague
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/write.2
  matches:
  - 'input/output error'
  - '\bI/O error'
  means: the storage under the mount failed an operation
  checkOnNode: dmesg -T | tail -40
  reasons:
  - cause: the connection to the disk was lost, or it was detached under its filesystem, which
      has shut down
    when: ['!network', '!fuse']
    shows: I/O errors on the device
    advice: Restore the path, and scale the workload down and up to mount it afresh.
  - cause: the filesystem is corrupt
    when: ['!network', '!fuse']
    shows: filesystem errors alone
    advice: Take a snapshot, and run fsck on the unmounted device.
  - cause: the server or the FUSE client failed the request, or a soft mount timed out
    when: [network|fuse]
    shows: the server not responding, or nothing
    advice: Read the log of the server or the client.
  simulateToo: [device]

- kind: read-only-filesystem
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/open.2
  matches:
  - 'read-only file ?system'
  when: [stage-app]
  means: the process writes to a filesystem that is mounted read-only
  check: kubectl exec {pod} -n {namespace} -- cat /proc/mounts
  reasons:
  - cause: the kernel remounted the volume read-only after I/O errors, as when the connection
      to its storage was lost
    when: ['!network', '!config-path']
    shows: the volume's device is ro
    advice: Mend the storage, and scale the workload down and up to mount it afresh.
  - cause: the server exports the share read-only
    when: [network]
    shows: the mount is rw
    advice: Export it writable.
  - cause: the volume is mounted readOnly, or is a ConfigMap or Secret, which always are
    shows: that mount is ro
    advice: Write elsewhere, or copy the files to an emptyDir.
  - cause: the container has readOnlyRootFilesystem, and the path is in no writable volume
    when: [read-only-root|spec-unknown, '!in-volume']
    favouredBy: [read-only-root]
    shows: / is ro
    advice: Mount an emptyDir at that path.

- kind: no-permission
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/volume_linux.go
  matches:
  - 'permission denied'
  - 'operation not permitted'
  - 'EACCES'
  - 'AccessDeniedException: /'
  - 'is not writable'
  - 'has wrong ownership'
  - 'attempt to write a readonly database'
  - 'Access to the path \S+ is denied'
  when: [stage-app, about-file]
  means: the container's user may not use or change the files of the volume
  check: kubectl exec {pod} -n {namespace} -- sh -c 'id; ls -lnZd {path}'
  reasons:
  - cause: the export squashes root or fixes the owner, as an EFS access point does, so chown
      is refused
    when: [nfs]
    favouredBy: [chown]
    shows: the owner is nobody, or a fixed ID
    advice: Run as the directory's owner and skip the chown, or export with no_root_squash.
  - cause: SMB fixes the owner and mode at mount time, and refuses chown and chmod
    when: [smb]
    favouredBy: [smb]
    shows: root as the owner
    advice: Set uid, gid, dir_mode and file_mode in mountOptions.
  - cause: the FUSE mount is open only to the user that mounted it, and has no chown
    when: [fuse]
    favouredBy: [fuse]
    shows: root as the owner, or no access
    advice: Set allow-other, uid and gid in mountOptions.
  - cause: the files belong to another user, typically root, and the program changes their owner
      or mode without being root, which fsGroup does not allow either
    when: [chown, '!denied', '!nfs', '!smb', '!fuse']
    favouredBy: [chown]
    shows: another owner than the container's user, who is not root
    advice: Run as the user that the image expects, or let an init container chown the files as
      root, or use a subdirectory that the program creates.
  - cause: the volume is a share that refuses chown even to root, as NFS with root_squash does
    when: [chown, '!denied', storage-unknown]
    favouredBy: [chown]
    shows: the container's user is root
    advice: Run as the directory's owner and skip the chown, or export with no_root_squash.
  - cause: the directory is owned by root or another user, and fsGroup is not applied to hostPath
      or NFS volumes
    when: [hostpath|nfs]
    shows: another owner than the container's user
    advice: Change the directory's ownership on the host or server, or in an init container.
  - cause: the volume is owned by root, and the container runs as another user with no fsGroup
    when: ['!fsgroup', '!hostpath', '!nfs', '!smb', '!fuse']
    shows: root as the owner
    advice: Set fsGroup in the pod's securityContext.
  - cause: fsGroup was not applied, as the driver's fsGroupPolicy needs an fsType and ReadWriteOnce,
      or the program demands to own the files
    when: [fsgroup, '!hostpath', '!nfs', '!smb', '!fuse']
    shows: a group other than fsGroup
    advice: 'Set csi.storage.k8s.io/fstype in the class or fsGroupPolicy: File; or use a subdirectory
      that the program creates.'
  - cause: the volume is a share or a hostPath, where fsGroup may not open it; its server, its mount
      options or the node set the owner and mode
    when: [storage-unknown, '!chown']
    shows: another owner or mode than fsGroup would give, though the pod has one
    advice: Change them on the server or the node; for SMB, set uid, gid and dir_mode in mountOptions.
  - cause: SELinux denies the container the files' label
    when: ['!network', '!fuse']
    shows: the right owner, and a label other than container_file_t
    advice: Relabel the directory.
  simulateToo: [manifests]

- kind: mount-denied
  level: general
  source: https://github.com/torvalds/linux/blob/master/Documentation/filesystems/ceph.rst
  matches:
  - 'l?stat \S*/kubelet/\S+: permission denied'
  - 'failed to get stat for \S+.*permission denied'
  when: [ceph]
  means: the CephFS client on {node} was evicted and blocklisted, so its mount refuses every access
  checkOnNode: dmesg | grep -i ceph
  confirms: it reports a rejected session or a blocklisting
  advice: Stop the pods that use the volume on the node and unmount it, or reboot. The mount option
    recover_session=clean reconnects by itself.

- kind: volume-full
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/write.2
  matches:
  - 'no space left on device'
  - 'disk quota exceeded'
  when: [stage-app]
  means: the filesystem is full, of data or of inodes
  check: kubectl exec {pod} -n {namespace} -- sh -c 'df -h; df -i'
  confirms: the volume is at 100%
  advice: Expand the claim or delete data. If the path is /dev/shm, mount a larger emptyDir in
    memory there.
  leadsTo: [io-error]

- kind: node-full
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/write.2
  matches:
  - 'no space left on device'
  when: ['!stage-app']
  means: '{node} has run out of room'
  checkOnNode: df -h /var/lib/kubelet; df -i /var/lib/kubelet; wc -l /proc/1/mountinfo
  reasons:
  - cause: the node's disk, or the volume, is full of data or inodes
    shows: 100% in use
    advice: Free or enlarge it.
  - cause: mounts have multiplied through propagation until they reach fs.mount-max
    favouredBy: [bidirectional]
    shows: about 100,000 mounts
    advice: Unmount the copies, and do not nest Bidirectional mounts.

- kind: lost-and-found
  source: https://github.com/tytso/e2fsprogs/blob/a9f482e55f3c/misc/mke2fs.c
  matches:
  - '(contains a|due to it being a mount point|directory).{0,40}lost\+found'
  - 'lost\+found.{0,60}(not empty|not in the form|permission denied)'
  - 'data directory has files in it'
  - 'exists but is not empty'
  when: [stage-app]
  means: the program wants an empty directory, and the root of a fresh ext4 volume has lost+found
  check: kubectl exec {pod} -n {namespace} -- ls -A {path}
  confirms: it lists lost+found
  advice: Keep the data in a subdirectory of the volume, through subPath or the program's own
    setting.

- kind: superblock-unreadable
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'can.t read superblock'
  when: ['!network']
  means: the kernel met an I/O error while it read the filesystem or replayed its journal
  checkOnNode: dmesg | tail -30
  reasons:
  - cause: the filesystem or its journal is damaged, as after the storage was lost under it
    shows: a journal or checksum error
    advice: Take a snapshot, and repair it with fsck or xfs_repair.
  - cause: the device fails its I/O, as its path to the storage is down or the storage is full
    shows: I/O errors on the device
    advice: Mend the storage, and attach the volume afresh.

- kind: device-read-only
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'cannot mount /dev/\S+ read-only'
  - '/dev/\S+ is write-protected'
  - 'write access unavailable, cannot proceed'
  - 'recovery required on read-?only (filesystem|device)'
  - 'Read-only file system while setting up superblock'
  means: the block device is read-only on {node}, and the filesystem must be written, if only to
    replay its journal
  checkOnNode: lsblk -o NAME,RO,SIZE; dmesg | tail
  confirms: RO is 1
  advice: Attach it writable. For a read-only volume, unmount it cleanly once, or mount it with noload
    or norecovery.

- kind: format-fails
  level: vague
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'format of disk \S+ failed(?!.*output:.*(mkfs\.\w+|mke2fs|mkfs): )'
  means: mkfs fails on the new volume
  checkOnNode: lsblk; dmesg | tail -20
  gather: the device's state; the node plugin's log has the output of mkfs
  causeIf: [longhorn|san]
  reasons:
  - cause: multipathd has taken the device, so mkfs finds it in use
    shows: multipath messages about the device
    advice: Blacklist the device in /etc/multipath.conf, and restart multipathd.
  - cause: the device fails its writes, or went away
    shows: I/O errors
    advice: Mend the node's path to the storage.
  - cause: the volume is too small for the filesystem, or mkfs refuses an option
    shows: a healthy device
    advice: Correct the size or the class, as mkfs's output says.

- kind: wrong-passphrase
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/util/cryptsetup.go
  matches:
  - 'No key available with this passphrase'
  means: the passphrase in the volume's Secret or key store is not the one that it was encrypted with
  check: kubectl get pv {volume} -o yaml
  confirms: the Secret or key that it names has changed since the volume was made
  advice: Restore the earlier passphrase.

- kind: directory-for-file
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - '\bEISDIR\b|\bIsADirectoryError\b|: is a directory'
  when: [stage-app, in-volume]
  means: a directory is mounted where the program expects a file
  check: kubectl get pod {pod} -n {namespace} -o yaml
  reasons:
  - cause: the subPath names no key or file of the volume, so the kubelet made a directory of that name
    when: [subpath]
    shows: a subPath that the volume lacks
    advice: Make the subPath match the key or file exactly.
  - cause: the whole volume is mounted at the file's path, without a subPath
    when: ['!subpath']
    shows: that mountPath
    advice: Add a subPath, or mount the volume at the file's directory.

- kind: mount-point-replaced
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/rename.2
  matches:
  - '\b(rename|mv|move|sed|rm|remove|unlink|rmdir)\b(?!.*\.nfs[0-9a-f]{8}).*(device or resource busy|EBUSY)'
  - 'EBUSY: resource busy or locked, (rename|unlink|rmdir)'
  when: [stage-app, '!kubelet-path']
  means: the program renames over or removes a path that is itself a mount point, as a volume's root
    and a file mounted with subPath are
  check: kubectl exec {pod} -n {namespace} -- cat /proc/mounts
  confirms: it lists that very path
  advice: Mount the directory above it, or copy the file to an emptyDir and let the program use that.

- kind: open-file-removed
  source: https://github.com/torvalds/linux/blob/25a765b7f05c/fs/nfs/unlink.c
  matches:
  - '\.nfs[0-9a-f]{8}.*(resource busy|EBUSY)'
  means: NFS keeps a file that was deleted while open under a .nfs name, and it cannot be removed
    until it is closed
  checkOnNode: lsof -N | grep -F .nfs
  confirms: a process has that file open
  advice: End that process, or make it close the file before the directory is removed.

- kind: rename-across-mounts
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/rename.2
  matches:
  - 'invalid cross-device link|\bEXDEV\b'
  when: [stage-app]
  means: the program renames or links a file from one mount to another; two subPaths of one volume
    are two mounts
  check: kubectl exec {pod} -n {namespace} -- cat /proc/mounts
  confirms: the two paths lie on different mounts
  advice: Put both directories under one volumeMount.

- kind: file-locked
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/fcntl.2
  matches:
  - '\block.{0,120}resource temporarily unavailable'
  - 'No locks available|\bENOLCK\b'
  - 'Unable to lock \S+,? error: 11'
  - 'failed to obtain node locks(?!.*AccessDenied)'
  - 'in another process or thread is using this directory'
  when: [stage-app]
  means: the program cannot take its lock on a file in the volume
  check: kubectl describe pvc {claim} -n {namespace}
  reasons:
  - cause: another pod has the same volume and holds the lock, as in a rolling update
    shows: two pods under Used By
    advice: Use the Recreate strategy, and a claim for each replica.
  - cause: the network filesystem has no working locks, or keeps those of a client that is gone
    when: [network]
    shows: this pod alone
    advice: Use NFSv4 or start rpc.statd, or move the data to a disk.

- kind: hidden-by-volume
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man7/path_resolution.7
  matches:
  - 'no such file or directory|\bENOENT\b'
  when: [in-volume, stage-app, '!kubelet-path']
  means: the program looks for a file at a path inside a volume, which does not have it
  check: kubectl get pod {pod} -n {namespace} -o yaml
  reasons:
  - cause: the volume is mounted over a directory of the image, and hides the files there
    shows: a mountPath at which the image has files
    advice: Mount the volume deeper or with subPath, or fill it in an init container.
  - cause: the file was never put in the volume, or is there under another name
    shows: a mountPath that is the volume's own
    advice: Correct the path, or the keys and items of the volume.

- kind: no-symlinks
  level: general
  source: https://github.com/piastry/cifs-utils/blob/8d80660f7145/mount.cifs.rst
  matches:
  - '(symlink|symbolic link).*operation not supported'
  when: [stage-app, smb]
  means: the SMB mount has no symbolic links, unless it is mounted with mfsymlinks
  check: kubectl get pv {volume} -o yaml
  confirms: its mountOptions lack mfsymlinks
  advice: Add mfsymlinks to mountOptions, and start the pod again.

- kind: shared-memory-full
  source: https://github.com/containerd/containerd/blob/301026e58c61/internal/cri/server/podsandbox/helpers_linux.go
  matches:
  - '(shared memory|/dev/shm).{0,120}No space left on device|insufficient shared memory'
  means: the container's /dev/shm is full; a runtime gives it 64 MiB
  check: kubectl exec {pod} -n {namespace} -- df -h /dev/shm
  confirms: it has 64M
  advice: 'Mount an emptyDir with medium: Memory at /dev/shm.'

- kind: smb-locks
  level: general
  source: https://github.com/andyzhangx/demo/blob/a5bc48e3acb3/issues/azurefile-issues.md
  matches:
  - 'database is locked|SQLITE_BUSY'
  when: [smb|nfs, stage-app]
  means: the database takes byte-range locks, which do not work on this network filesystem as on a
    disk
  check: kubectl get pv {volume} -o yaml
  confirms: it is an SMB or NFS share, without nobrl
  advice: Put the database on a disk. On SMB with one writer, nobrl in mountOptions also works.

- kind: nfs-id-mapping
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/nfsidmap/nfsidmap.man
  matches:
  - '(chown|changing ownership).{0,200}Invalid argument'
  when: [nfs]
  means: NFSv4 sends owners as names, and the node and the server do not map this one alike
  checkOnNode: nfsidmap -d
  confirms: the domain differs from the server's
  advice: Give both one domain, let the server take numeric IDs, or mount with nfsvers=3.

- kind: mode-too-open
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/volume_linux.go
  matches:
  - 'has (invalid permissions|group or world access)'
  - 'Permissions 0\d+ for \S+ are too open|permissions on \S+ are too open'
  when: [stage-app]
  means: the program refuses files that its group or others can use
  check: kubectl get pod {pod} -n {namespace} -o yaml
  reasons:
  - cause: SMB fixes the mode of every file at mount time
    when: [smb]
    shows: an SMB volume
    advice: Set dir_mode=0700, file_mode=0600 and uid in mountOptions, or use a disk.
  - cause: a Secret's or ConfigMap's files have the mode 0644 unless the volume says otherwise
    when: [config-path]
    shows: no defaultMode
    advice: 'Set defaultMode: 0400 on the volume.'
  - cause: fsGroup makes the kubelet add the group's permissions to every file at each mount
    when: ['!smb']
    favouredBy: [fsgroup]
    shows: an fsGroup
    advice: 'Set fsGroupChangePolicy: OnRootMismatch, and keep the data in a subdirectory with the
      right mode.'
  - cause: the directory was made with a wider mode, as a provisioner gives 0777
    when: ['!fsgroup', '!smb']
    shows: no fsGroup
    advice: Use a subdirectory, or chmod it in an init container.
  leadsTo: [no-permission]

- kind: automount-not-propagated
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man7/path_resolution.7
  matches:
  - 'Too many levels of symbolic links'
  when: [hostpath]
  means: the hostPath is an automount point or has a symlink loop; a mount that autofs makes later
    does not reach a container with private propagation
  checkOnNode: findmnt -t autofs
  confirms: the path is below one
  advice: 'Set mountPropagation: HostToContainer, or mount the share as a volume.'

- kind: device-not-grown
  source: https://github.com/kubernetes-sigs/azuredisk-csi-driver/blob/d983d613b6dd/pkg/azuredisk/nodeserver.go
  matches:
  - 'block device size did not match requested size|size check failed: current'
  - 'requested volume size was \d+, but got volume with size'
  - 'devices are still undersized after rescan|multipath device not large enough after resize'
  means: the volume has grown on the storage, and the kernel of {node} still has the device's old
    size
  checkOnNode: lsblk
  confirms: it shows the old size
  advice: Rescan the device, or stop the pod so that the volume is attached afresh.

- kind: several-signatures
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'more filesystems detected on'
  - 'unknown data, probably partitions'
  means: the device has a partition table or several filesystem signatures, and the driver mounts
    only a whole device with one
  checkOnNode: lsblk -f
  confirms: it has partitions, or other signatures
  advice: Name the partition if the driver can, or copy the data to a new volume. Wipe the device
    only if its data is not needed.
  leadsTo: [other-filesystem, bad-superblock]

- kind: taken-for-blank
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/mount-utils/mount_linux.go
  matches:
  - 'appears to contain an existing filesystem|appears to contain a partition table'
  means: blkid reported the disk as blank, and mkfs found a filesystem on it and refused to
    overwrite that
  checkOnNode: blkid -p -s TYPE -s PTTYPE -o export DEVICE; readlink -f $(which blkid)
  reasons:
  - cause: the blkid that the kubelet or the driver runs does not recognize the filesystem, as
      BusyBox's does not
    shows: nothing, or a link to BusyBox
    advice: 'Give it util-linux''s blkid. Do not force mkfs: the disk has data.'
  - cause: the device could not be read at that moment, or an earlier mkfs was cut short
    shows: the filesystem, or only a part of one
    advice: Mend the path to the device. Only if it never had data, wipe it.

- kind: format-on-failing-device
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/mount-utils/mount_linux.go
  matches:
  - '(mkfs\.\w+: (pwrite failed: )?|error reading existing superblock: )(Input/output error|No data available)'
  means: mkfs was run on a device that fails its I/O; blkid takes a disk that it cannot read for
    blank, so this one may hold data
  checkOnNode: dmesg -T | tail -40
  confirms: it has I/O errors on the device
  advice: If the volume has ever had data, first stop its pods, as each retry runs mkfs again, and
    take a snapshot. Then mend the node's path to the storage.
  simulateToo: [device]

- kind: disk-mount-output-missing
  level: vague
  source: https://github.com/kubernetes-sigs/azuredisk-csi-driver/blob/d983d613b6dd/pkg/azuredisk/nodeserver.go
  matches:
  - 'could not format .* and mount it at "[^"]*"\W*$'
  - 'exit status 32\W*$'
  when: [stage-mount, cloned|longhorn|mount-options, '!network', '!many-nodes']
  means: the disk could not be mounted, and what you gave lacks mount's output, which says why
  checkOnNode: dmesg | tail -20; multipath -ll
  reasons:
  - cause: the XFS volume is a clone or a restored snapshot, and has the UUID of one that is
      mounted on the node
    when: [xfs, cloned, '!nouuid']
    shows: a duplicate UUID
    advice: Add nouuid to mountOptions.
  - cause: multipathd has taken the device into a device-mapper map
    when: [longhorn]
    shows: a map over the device
    advice: Blacklist the device in /etc/multipath.conf.
  - cause: a mount option is not valid for this filesystem
    when: [mount-options]
    shows: that option
    advice: Correct mountOptions.
  - cause: the filesystem is damaged, or is of another type than fsType says
    shows: the filesystem's complaint
    advice: Give that line to `volsim diagnose`.

- kind: blkid-output-unknown
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'blkid returns invalid output'
  means: the blkid that the driver or the kubelet runs ignores `-o export`, as BusyBox's does, so
    its answer cannot be read
  check: kubectl exec -n DRIVER_NAMESPACE DRIVER_POD -- blkid -V
  confirms: it is not util-linux's
  advice: Use an image that has util-linux's blkid.

- kind: grow-needs-mount-point
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/mount-utils/resizefs_linux.go
  matches:
  - 'is not a mounted XFS filesystem'
  means: xfs_growfs takes only a mount point, and the driver gives it the device or a path at
    which the volume is not mounted
  checkOnNode: findmnt -t xfs
  confirms: the path in the error is not a target there
  advice: Upgrade the driver. Until then run xfs_growfs on the staging path.

- kind: resize-wrong-device
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/mount-utils/resizefs_linux.go
  matches:
  - 'resize2fs: (Bad magic number in super-block|Device or resource busy|No such file or directory|Is a directory)'
  means: resize2fs was run on something that is not the mounted ext4 device
  checkOnNode: lsblk -f
  reasons:
  - cause: the filesystem is on a multipath or LUKS device above the one that the driver gave
    shows: such a device under it
    advice: Upgrade the driver, or grow that device and its filesystem by hand.
  - cause: the volume has another filesystem, or is a raw block volume
    shows: another type, or none
    advice: Correct its fsType, or upgrade the driver.
  leadsTo: [device-claimed]
