# mount(8) and its helpers for NFS, SMB, iSCSI and FUSE. catalogue.py describes the fields.

- kind: no-mount-program
  simulate: [helper]
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'you might need a /sbin/mount\.<type> helper program'
  - 'unknown filesystem type ''(nfs4?|cifs|smb3|glusterfs|ceph)'''
  - 'NFS: mount program didn''t pass remote address'
  - 'cannot mount //\S+ read-only'
  - 'unknown filesystem type ''(efs|fuse\.\w+)'''
  means: '{node} has no mount helper for this filesystem, such as mount.nfs or mount.cifs: the
    client package is not installed'
  checkOnNode: ls /sbin/mount.*
  confirms: the helper is not listed
  advice: 'Install the client on every node: nfs-common or nfs-utils for NFS, cifs-utils for SMB,
    glusterfs-client for GlusterFS.'

- kind: unknown-filesystem
  level: general
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'unknown filesystem type ''(?P<name>[\w.]+)'''
  - 'mount(\.nfs4?)?: No such device\b'
  - 'mount error: cifs filesystem not supported'
  - 'mount error\(19\)'
  means: the kernel of {node} has no module for this filesystem, or the device holds something
    else, such as LVM or LUKS
  checkOnNode: cat /proc/filesystems; ls /lib/modules/$(uname -r)/kernel/fs
  confirms: the type is in neither
  advice: Install and load the module, or use a node image that has it. After a kernel upgrade,
    reboot.

- kind: missing-module
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/cephfs/mounter/kernel.go
  matches:
  - 'modprobe: (FATAL|ERROR):.*?(Module|insert) ''?(?P<name>[\w-]+)'
  - 'failed to load (?P<name>\w+) kernel module'
  - 'running modprobe args: \[(?P<name>\w+)'
  - 'iscsiadm: (Failed to load module|Could not load transport)'
  - 'iSCSI driver not found'
  - 'Failed to open /dev/nvme-fabrics'
  - 'Are the lustre modules loaded\?'
  means: 'a kernel module that the volume needs is not loaded on {node} and cannot be: its kernel lacks it, or the plugin
    cannot read it'
  checkOnNode: lsmod; modinfo {name}
  confirms: it is not found, or is compressed in a way that the plugin's modprobe does not know
  advice: Install the module and load it on the host at boot, or use a kernel that has it.
  leadsTo: [iscsi-missing, unknown-filesystem]

- kind: nfs-access-denied
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
  matches:
  - 'access denied by server while mounting'
  when: ['!efs', '!azure-file']
  means: 'the NFS server refuses the mount: its export rules do not allow this client, path or
    NFS version'
  checkOnNode: showmount -e {server}
  reasons:
  - cause: the export does not allow the node's address, or demands a privileged port
    shows: the node is not among the path's clients
    advice: Add the nodes' addresses to the export, with `insecure` if they are behind NAT, and
      run exportfs -ra.
  - cause: the path is not exported, or not for the NFS version that the node tries
    shows: the path is absent, or the node is listed
    advice: Correct the path, or set nfsvers in the mountOptions of a PV; an inline nfs volume
      cannot have options.

- kind: nfs-no-such-path
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
  matches:
  - 'reason given by server: No such file or directory'
  when: ['!efs']
  means: the NFS server has no such path
  checkOnNode: showmount -e {server}
  reasons:
  - cause: 'the directory does not exist on the server: it was never created, was deleted, or
      is misspelt'
    shows: the path or its parent is exported
    advice: Create the directory, or correct the volume's path.
  - cause: with NFSv4 the path is relative to the export that has fsid=0
    shows: the path is exported as written
    advice: Leave that root out of the path, or set nfsvers=3.

- kind: server-unreachable
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
  matches:
  - 'mount\.nfs4?: (Connection timed out|No route to host|Network is unreachable|Connection refused)'
  - 'mount error\((110|111|113|115|101)\)'
  - 'could not connect to \S+ ?Unable to find suitable address'
  - 'mount\.nfs4?: Connection reset by peer'
  - 'mount error\(104\)'
  - 'mount\(2\) system call failed: (Connection (refused|timed out)|No route to host)'
  - 'portmap query failed'
  when: ['!efs']
  means: '{node} cannot reach {server}: a firewall or a route blocks it, the address is wrong,
    or the server is down'
  checkOnNode: nc -vz -w 5 {server} {port}
  confirms: it cannot connect
  advice: 'Start the server or correct its address, and open the port from the nodes: 2049 for
    NFS (for version 3 also 111 and mountd''s), 445 for SMB. The mount is made from the node''s
    network, not the pod''s.'

- kind: server-name-unknown
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/stropts.c
  matches:
  - 'Failed to resolve server (?P<server>[\w.-]+)'
  - 'could not resolve address for (?P<server>[\w.-]+)'
  means: '{node} cannot resolve {server}'
  checkOnNode: getent hosts {server}; cat /etc/resolv.conf
  reasons:
  - cause: a mount uses the node's DNS, which does not know the cluster's Service names or a private
      zone that is not linked
    favouredBy: [service-name]
    shows: nothing, though the name resolves elsewhere
    advice: Use the server's IP address or the Service's ClusterIP, or make the name resolve on the
      nodes.
  - cause: the volume has a wrong name for its server
    shows: nothing, and the name resolves nowhere
    advice: Correct the name where the volume or its driver gets it from.

- kind: nfs-version
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
  matches:
  - 'mount\.nfs4?: (Protocol not supported|requested NFS version or transport protocol is not
    supported)'
  means: the server and the kernel of {node} have no NFS version in common with the one that is
    asked for
  checkOnNode: rpcinfo -p {server}; uname -r
  confirms: the server lacks that version, or the node's kernel does
  advice: Set nfsvers in mountOptions to a version that both have, or enable it on the server.
    Linux 6.5.6 and kernels with its backport cannot mount 4.1.

- kind: nfs-no-statd
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/nfsmount.c
  matches:
  - 'rpc\.statd is not running'
  means: NFSv3 locking needs rpc.statd and rpcbind, and they are not running on {node}
  checkOnNode: systemctl status rpc-statd rpcbind
  confirms: one is inactive
  advice: Start them on the node, or add nolock or nfsvers=4.1 to mountOptions.
  leadsTo: [bad-mount-option]

- kind: bad-mount-option
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
  matches:
  - 'an incorrect mount option was specified'
  - 'mount error\(22\)'
  - 'Unrecognized mount option'
  - 'Unknown (mount option|parameter) [''"]'
  - 'Running mount-s3 with .* is not supported in CSI Driver'
  - 'Found (tls|conflicting access point IDs) in mountOptions'
  - 'error: (unexpected argument|Found argument) .-'
  means: a mount option is wrong, or unknown to this filesystem or kernel
  checkOnNode: dmesg | tail -20
  confirms: the kernel names the option
  advice: Correct mountOptions in the PV, and in its class for new volumes.
  leadsTo: [bad-superblock]

- kind: nfs-not-permitted
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/exportfs/exports.man
  matches:
  - 'mount\.nfs4?: Operation not permitted'
  means: the NFS server rejects the client, typically as the request comes from an unprivileged
    port through NAT and the export is `secure`
  checkOnNode: showmount -e {server}
  confirms: the node is allowed, and the server logs an illegal port
  advice: Add `insecure` to the export, or try another nfsvers in mountOptions.

- kind: hung-storage
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/nfs.man
  matches:
  - 'nfs: server (?P<server>\S+) not responding'
  means: '{server} does not answer, and every access to its hard mounts blocks, the unmount too'
  checkOnNode: nc -vz -w 5 {server} 2049
  confirms: it cannot connect
  advice: Bring the server back at the same address. If it is gone for good, unmount with umount
    -f -l, which loses unwritten data.

- kind: smb-refused
  source: https://github.com/piastry/cifs-utils/blob/25ba696a213f/mount.cifs.c
  matches:
  - 'mount error\(13\)'
  - 'STATUS_LOGON_FAILURE'
  - 'STATUS_ACCOUNT_LOCKED_OUT'
  when: ['!azure-file', '!ceph']
  means: the SMB server refuses the login
  checkOnNode: dmesg | grep -i cifs
  reasons:
  - cause: 'the credentials in the Secret are wrong or outdated: the user, password or domain,
      or a stray newline'
    shows: STATUS_LOGON_FAILURE
    advice: Correct the Secret.
  - cause: the account has no right to the share, or the server demands another dialect or security
      mode
    shows: STATUS_ACCESS_DENIED
    advice: Grant the right, or set vers= and sec= in mountOptions.

- kind: smb-no-such-share
  source: https://github.com/piastry/cifs-utils/blob/25ba696a213f/mount.cifs.c
  matches:
  - 'mount error\((2|6)\)'
  - 'BAD_NETWORK_NAME'
  when: ['!azure-file', '!ceph']
  means: the SMB server has no such share or folder
  checkOnNode: dmesg | grep -i cifs
  reasons:
  - cause: the share's name or the subdirectory is wrong, or it was deleted
    shows: BAD_NETWORK_NAME
    advice: Correct the source, or create the folder.
  - cause: the path is a DFS referral or needs Kerberos, and the node lacks keyutils or a crypto
      module
    shows: another error
    advice: Install cifs-utils and keyutils on the node, or name the real server.

- kind: smb-dialect
  source: https://github.com/piastry/cifs-utils/blob/25ba696a213f/mount.cifs.c
  matches:
  - 'mount error\((95|112)\)'
  means: the SMB server and {node} agree on no protocol dialect, or the server does not answer
  checkOnNode: dmesg | grep -i cifs
  confirms: it says that the dialect is not supported
  advice: Set vers= in mountOptions to one that the server has, such as 3.0.

- kind: smb-kerberos
  source: https://github.com/piastry/cifs-utils/blob/25ba696a213f/cifs.upcall.rst.in
  matches:
  - 'mount error\(126\)'
  - 'Required key not available'
  means: the mount uses Kerberos, and the kernel finds no valid ticket or cannot resolve the server
  checkOnNode: klist; journalctl -t cifs.upcall
  confirms: there is no ticket for the mount's cruid
  advice: Provide a ticket cache for cruid, and install keyutils.

- kind: iscsi-missing
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.11.0/deploy/install/_index.md
  matches:
  - 'iscsiadm.{0,80}(No such file or directory|not found)'
  - 'failed to execute iscsiadm'
  - 'open-iscsi installed on the host'
  - 'can ?not connect to iSCSI daemon'
  - 'iscsid is not running'
  - 'could not connect to iscsid'
  - 'could not communicate to iscsid'
  - 'initiatorname\.iscsi.{0,40}(No such file or directory|not found|does not exist)'
  - 'failed to find iscsid pid'
  means: '{node} has no working iSCSI initiator: open-iscsi is not installed, or iscsid is not
    running'
  checkOnNode: iscsiadm --version; systemctl status iscsid
  confirms: one is missing or inactive
  advice: Install open-iscsi or iscsi-initiator-utils on every node, and enable iscsid.

- kind: iscsi-refused
  source: https://github.com/open-iscsi/open-iscsi/blob/bc236140ff0f/usr/iscsi_err.c
  matches:
  - 'iSCSI login failed due to authorization failure'
  - 'Login (failed to authenticate|authentication failed)'
  - 'CHAP authorization failure'
  means: 'the iSCSI target refuses the login: the CHAP credentials are wrong, or the node''s initiator
    name is not allowed'
  checkOnNode: cat /etc/iscsi/initiatorname.iscsi
  confirms: the target's access list lacks that name, or has other credentials
  advice: Add the node's IQN to the target, and correct the CHAP Secret.

- kind: iscsi-unreachable
  source: https://github.com/open-iscsi/open-iscsi/blob/bc236140ff0f/usr/io.c
  matches:
  - 'iscsiadm:.*(cannot make connection to|connection timed out|connect to \S+ timed out|No route
    to host|connection login retries|encountered connection failure)'
  - 'iSCSI Target not reachable'
  means: '{node} cannot reach the iSCSI portal'
  checkOnNode: iscsiadm -m node
  confirms: it lists a portal that does not answer on port 3260
  advice: Correct the portal's address, open port 3260 from the nodes, and delete records of portals
    that are gone.

- kind: iscsi-no-target
  source: https://github.com/open-iscsi/open-iscsi/blob/bc236140ff0f/usr/iscsiadm.c
  matches:
  - 'iscsiadm: No (records|portals) found'
  means: 'the portal offers this node no target of that name: the IQN is wrong, or the target''s
    access list hides it'
  checkOnNode: iscsiadm -m node; cat /etc/iscsi/initiatorname.iscsi
  confirms: the target is not listed
  advice: Correct the IQN, or allow the node's initiator on the target.

- kind: no-fuse-device
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man4/fuse.4
  matches:
  - 'fuse: device not found'
  - '(open|failed to open) /dev/fuse'
  - 'fusermount3?"?: (executable file not found|mount failed: Operation not permitted)'
  means: 'the process that mounts has no usable FUSE: /dev/fuse, fusermount or the privilege is
    missing'
  checkOnNode: ls -l /dev/fuse
  confirms: it is absent, or the container is not privileged
  advice: Load the fuse module, and run the mounting container privileged.

- kind: busybox-mount
  source: https://github.com/mirror/busybox/blob/c1893c5801b0/util-linux/mount.c
  matches:
  - '\bmount: mounting \S+:/\S* on \S+ failed: (Connection refused|Invalid argument|No such device)'
  means: the mount was made by BusyBox, whose own NFS code failed
  checkOnNode: ls -l /sbin/mount.nfs; rpcinfo -p
  reasons:
  - cause: BusyBox's mount ran without the mount.nfs helper, so nothing started rpc.statd or tried NFSv4
    shows: no helper where the mount runs, or no local rpcbind
    advice: Install nfs-utils where the mount runs, or set the mount option nolock or nfsvers=4.
  - cause: the server does not serve NFS at that address
    shows: the helper and rpcbind
    advice: Start the server, or correct the address.

- kind: nfs-bad-source
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/parse_dev.c
  matches:
  - 'remote share not in .host:dir. format'
  means: the volume's NFS server or path is empty or malformed
  check: kubectl get pv {volume} -o yaml
  confirms: the server is no plain host name or address, or the path is not absolute
  advice: Correct the server and the path.

- kind: iscsi-no-path
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/iscsi/iscsi_util.go
  matches:
  - 'failed to get any path for iscsi disk'
  - 'failed to sendtargets to portal'
  - 'iSCSI login failed\W*$'
  - 'unable to attach (any|all) iscsi devices'
  means: '{node} gets no iSCSI session that has this LUN'
  checkOnNode: iscsiadm -m session -P 3; systemctl status iscsid
  reasons:
  - cause: the portal cannot be reached or refuses this initiator, or iscsid is not running
    shows: no session
    advice: Check the portal's address, its access list and CHAP, and iscsid.
  - cause: the IQN or the LUN number is wrong
    shows: a session without that LUN
    advice: Correct the volume.

- kind: gluster-mount
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/fa1963005611dcdd66949332c7f9a811a8c17993/pkg/volume/glusterfs/glusterfs.go
  matches:
  - 'Mount failed\. (Please )?check the log file'
  - 'failed to (fetch volume file|get the .volume file. from server)'
  means: the GlusterFS client could not get the volume from its servers
  check: kubectl get endpoints -n {namespace}; gluster volume status
  reasons:
  - cause: the node cannot reach or resolve the servers in the Endpoints, or their bricks are down
    shows: other addresses, or bricks that are offline
    advice: Correct the Endpoints, or bring the servers up.
  - cause: the volume does not exist or is not started, or the node's client is too old for it
    shows: no such volume, or a healthy one
    advice: Correct the path, or install a client of the servers' version.

- kind: lustre-unreachable
  source: https://github.com/kubernetes-sigs/aws-fsx-csi-driver/blob/5b227125add7/docs/troubleshooting.md
  matches:
  - 'Is the MGS running\?'
  means: the Lustre client on {node} gets no answer from the management server
  checkOnNode: dmesg | grep -i -e lustre -e lnet
  reasons:
  - cause: a firewall blocks port 988, or the client's source port is changed to one that is refused
    shows: timeouts or refused connections
    advice: Allow ports 988 and 1018 to 1023 between the nodes and the filesystem.
  - cause: the client's version does not go with the server's
    shows: a version mismatch
    advice: Install a Lustre client for the filesystem's version.

- kind: lustre-no-such-name
  source: https://github.com/lustre/lustre-release/blob/3bca0973cca3/lustre/utils/mount_lustre.c
  matches:
  - 'Is the filesystem name correct\?'
  means: the Lustre server has no filesystem of that name, which on FSx is the mount name
  check: kubectl get pv {volume} -o yaml
  confirms: the name differs from the one that the filesystem reports
  advice: Make the PV again with the right name.

- kind: mount-needs-privilege
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'must be superuser to (use mount|unmount)'
  - 'mount: (\S+: )?permission denied(\.| \(are you root)'
  means: the process that mounts may not call mount(2), as its container is not privileged, or the
    node itself is an unprivileged or confined container
  checkOnNode: systemd-detect-virt; dmesg | grep -i denied
  confirms: the node is a container, or the driver's pod lacks privileged
  advice: Run the node plugin privileged and as root, or allow mounts in the node's own profile.

- kind: root-squashed
  level: general
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/exportfs/exports.man
  matches:
  - '\b(mkdir|chmod|l?chown|l?stat) \S+: (permission denied|operation not permitted)'
  when: [nfs, stage-mount|stage-container|stage-provision]
  means: the driver, the kubelet or the runtime works in the volume as root, and the export maps root
    to a user who may not
  check: kubectl get pv {volume} -o yaml
  confirms: the export that it names has root_squash or all_squash
  advice: Export it with no_root_squash, or create the directory on the server and open it to all.

- kind: iscsi-login-rejected
  level: general
  source: https://github.com/open-iscsi/open-iscsi/blob/bc236140ff0f/usr/iscsi_err.c
  matches:
  - 'non-retryable iSCSI login failure'
  means: the iSCSI portal answers, and rejects the login for good
  checkOnNode: journalctl -u iscsid --since=-1h
  reasons:
  - cause: the server does not serve that target, as it was removed or its service has not loaded
      it
    shows: target not found
    advice: Create the target again, or restart the server's iSCSI service.
  - cause: the target does not allow the node's initiator name or CHAP credentials
    shows: an authorization failure
    advice: Add the initiator to the target's access list, or correct the credentials.
