# Ceph RBD and CephFS. catalogue.py describes the fields.

- kind: rbd-watcher
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/rbd_attach.go
  matches:
  - 'rbd image (?P<name>\S+) is still being used'
  - 'rbd: image (?P<name>\S+) is locked by other nodes'
  - 'failed to lock image (?P<name>\S+) \(maybe locked by other nodes'
  means: another client still has the RBD image {name} mapped, and so has a watch on it
  check: rbd status {name}
  reasons:
  - cause: the old node was lost or cut off, or failed to unmap the image, and its watch is left
    favouredBy: [node-down, other-terminating]
    shows: a watcher on a node that no longer runs the volume's pod
    advice: If that node is alive, unmount and unmap the image there. Only once it is surely off,
      blocklist its address.
  - cause: a pod on another node still uses the image, through this claim or a second PV
    favouredBy: [shared-claim, sibling-running]
    shows: a watcher on the node of a running pod
    advice: Stop that pod, or keep both pods on one node.

- kind: rbd-unmap-busy
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/rbd_attach.go
  matches:
  - 'rbd: (failed to unmap device|unmap for spec) .*exit status 16\b'
  - 'rbd: unmap failed: \(16\)'
  means: the RBD device cannot be unmapped, as something on {node} still has it mounted or open
  checkOnNode: grep /dev/rbd /proc/[0-9]*/mountinfo; ls /sys/block/rbd*/holders
  reasons:
  - cause: a container with a hostPath over the kubelet's root has a private copy of the mount
    shows: the device in a process's mount table, though not in that of process 1
    advice: Restart that pod, and give its hostPath the mountPropagation HostToContainer.
  - cause: LVM or multipath on the node has taken the device
    shows: a holder
    advice: Deactivate that mapping, and filter rbd devices out of the node's LVM and multipath.
  leadsTo: [rbd-watcher]

- kind: rbd-features
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/nodeserver.go
  matches:
  - 'RBD image feature set mismatch'
  - 'image uses unsupported features'
  - 'feature set mismatch'
  - 'missing required protocol features'
  - 'unsupported krbd Feature'
  means: the kernel of {node} is too old for the image's or the cluster's features
  checkOnNode: dmesg | grep -i -e rbd -e ceph
  confirms: it names the features
  advice: 'Upgrade the kernel, or set imageFeatures: layering in the class and disable the others
    on the image.'
  leadsTo: [ceph-unreachable, rbd-watcher]

- kind: ceph-unreachable
  source: https://github.com/rook/rook/blob/d0c3b9ce6d64/Documentation/Troubleshooting/ceph-common-issues.md
  matches:
  - 'rbd: map failed.*(\(110\)|timed out)'
  - 'mount error:? \(?110'
  - 'no mds server is up'
  - 'mount error 5 = '
  - 'libceph: (mon|osd)\d+ .*(socket (closed|error)|connect error)'
  - 'rados: ret=-110'
  - 'no mds \(Metadata Server\) is up'
  - 'mount error:? \(?113'
  - 'monclient.{0,30}authenticate timed out'
  - 'couldn.t connect to the cluster.*\(110\)|RADOS timed out'
  - 'rados: (Connection )?timed out'
  - 'couldn.t connect to the cluster!\W*$'
  - 'rbd: map failed: \(5\)'
  - ':6789\S*: can.t read superblock'
  when: [ceph]
  means: the client gets no answer from Ceph
  check: ceph status; ceph mon dump
  reasons:
  - cause: '{node} cannot reach the monitors, OSDs or MDS: the network blocks them, or the driver
      has outdated addresses or the wrong protocol version'
    shows: Ceph is healthy
    advice: Open ports 3300, 6789 and 6800 to 7300, and correct the monitors and ms_mode.
  - cause: Ceph has no active MDS or no quorum, or refuses the client's key
    shows: it is not healthy
    advice: Mend Ceph, and check the key.

- kind: ceph-refuses
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/docs/capabilities.md
  matches:
  - 'rados: ret=-(1|13)\b'
  - 'mount error:? \(?(13|1)\b'
  - 'rbd: map failed.*\((1|13)\)'
  - 'rados: (Operation not permitted|Permission denied)'
  - 'authentication error \((1|13)\)'
  - 'handle_auth_bad_method'
  - 'RADOS permission (denied|error)'
  - 'rbd: ret=-(1|13)\b'
  - 'libceph: auth (method|protocol) .{0,40}(error|failed)'
  when: [ceph]
  means: 'Ceph refuses the driver''s user: the key in the Secret is wrong, or the user lacks capabilities'
  check: ceph auth get client.USER
  confirms: the key or the caps differ from the Secret and the driver's documentation
  advice: Correct the Secret, and grant the documented caps.

- kind: ceph-cluster-id
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/util/csiconfig.go
  matches:
  - '(missing|error fetching) configuration for cluster ID'
  - 'failed to fetch monitor list using clusterID'
  - 'empty monitor list for cluster ID'
  means: the clusterID of the class or PV is not in the driver's ceph-csi-config ConfigMap
  check: kubectl get configmaps -A | grep -i csi-config
  confirms: its config.json lacks that ID
  advice: Make them agree. With Rook, the clusterID is the CephCluster's namespace, and the cluster
    must be up.

- kind: ceph-secret-fields
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/util/credentials.go
  matches:
  - 'missing (ID|key) field ''\w+'' in secrets'
  - 'provided secret is empty'
  - 'stage secrets cannot be nil or empty'
  means: 'the driver got no usable Secret: the class or PV does not refer to one, or it lacks
    the keys that the driver reads'
  check: kubectl get storageclasses -o yaml; kubectl get pv {volume} -o yaml
  confirms: the class lacks that call's csi.storage.k8s.io/*-secret-name, the PV lacks its
    reference to the Secret, or the Secret has other keys
  advice: Name the Secret in the class and the PV, with userID and userKey. A change of the class
    does not reach the PVs that it has made.

- kind: ceph-missing-pool
  source: https://github.com/rook/rook/blob/d0c3b9ce6d64/Documentation/Troubleshooting/ceph-csi-common-issues.md
  matches:
  - 'pool not found'
  - 'pool \(?\S+\)? (not found|does not exist)'
  - 'subvolume group ''?\S+ does not exist'
  - 'not found in Ceph cluster'
  - 'error opening pool'
  - '(volume|FS|filesystem) ''[^'']+'' not found'
  - 'invalid pool layout'
  when: [ceph]
  means: the pool, filesystem or subvolume group that the class names does not exist in Ceph
  check: ceph osd lspools; ceph fs ls
  confirms: it is not listed
  advice: Create it, or correct the class.

- kind: ceph-blocklisted
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/docs/ceph-mount-corruption.md
  matches:
  - 'Cannot send after transport endpoint shutdown'
  - 'rados: ret=-108'
  - 'ceph: mds\d+ (rejected session|reconnect denied)'
  - 'rbd: map failed.*\(108\)'
  when: [ceph]
  means: Ceph has evicted and blocklisted the client on {node}, as after a network outage or a fence
  check: ceph osd blocklist ls
  confirms: it lists the node's address
  advice: Move the node's pods so that the volume is mounted afresh, and lift any fence on the node.
  leadsTo: [mount-denied]

- kind: ceph-static-volume
  level: general
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/util/volid.go
  matches:
  - 'string underflow'
  - 'invalid VolumeID'
  - 'failed to decode volume ID'
  when: [ceph]
  means: the volumeHandle is not one that ceph-csi made, and the PV is not marked as static
  check: kubectl get pv {volume} -o yaml
  confirms: 'volumeAttributes lacks staticVolume: "true"'
  advice: 'Set staticVolume: "true", with the pool or the rootPath.'

- kind: ceph-bad-key
  source: https://github.com/ceph/ceph/blob/main/src/mount/mount.ceph.c
  matches:
  - 'connecting failed: rados: ret=-22\b'
  - 'failed to decode key|secret is not valid base64'
  - 'authentication error \(22\)'
  - 'adding ceph secret key to kernel failed'
  when: [ceph]
  means: the Ceph client cannot decode its key, as when the Secret has it encoded once too often
  check: kubectl get storageclasses -o yaml | grep -i secret-name
  confirms: that Secret's key differs from what `ceph auth get-key` prints
  advice: Put the key under stringData exactly as Ceph prints it.

- kind: rbd-no-host-dev
  source: https://github.com/ceph/ceph/blob/main/src/krbd.cc
  matches:
  - 'is host /dev mounted'
  means: the image is mapped, and its device does not appear in the node plugin, which lacks the
    host's /dev
  checkOnNode: ls -l /dev/rbd*
  confirms: the node has the device, or is itself a container without it
  advice: Mount the host's /dev into the plugin, and into the node if that is a container.

- kind: cephfs-no-such-path
  source: https://github.com/ceph/ceph/blob/main/src/mount/mount.ceph.c
  matches:
  - 'mount error 2 = '
  when: [ceph]
  means: CephFS has no such path or filesystem as the volume names
  check: kubectl get pv {volume} -o yaml
  confirms: its path, subvolume or fsName does not exist in Ceph
  advice: Create it, or correct the volume.

- kind: ceph-option-refused
  level: general
  source: https://github.com/ceph/ceph/blob/main/src/mount/mount.ceph.c
  matches:
  - 'mount error 22 = '
  - 'rbd: map failed: \((22|6)\)'
  when: [ceph]
  means: the kernel of {node} refuses the mount or the map, typically as it is too old for an
    option or a feature of the image
  checkOnNode: dmesg | grep -i -e ceph -e rbd
  confirms: it names the option or feature
  advice: Upgrade the node's kernel, drop that option or feature, or use the FUSE or NBD mounter.

- kind: rbd-not-primary
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/rbd_util.go
  matches:
  - 'cannot map image \S+ it is not primary'
  means: the RBD image is mirrored, and this cluster has the secondary copy, which cannot be
    written
  check: rbd mirror image status POOL/IMAGE
  confirms: it is not primary here
  advice: Demote the image on the other cluster, and promote it on this one.

- kind: ceph-object-gone
  level: general
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/rbd_util.go
  matches:
  - 'rbd: map failed: \(2\)'
  - '(rados|rbd): ret=-2\b'
  - 'RBD image not found'
  means: 'Ceph has no image, subvolume or pool under the name that the volume''s handle or class
    gives: it was deleted, or this is another Ceph cluster than made it'
  check: kubectl get pv {volume} -o yaml
  confirms: '`rbd ls` or `ceph fs subvolume ls` lacks its imageName or subvolumeName'
  advice: Restore it, or point the clusterID at the cluster that has it.

- kind: ceph-too-old
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/README.md
  matches:
  - 'No handler found for .fs |rados: ret=-95'
  means: 'the Ceph manager lacks a command that the driver uses: Ceph is older than this driver
    supports, or its volumes module is off'
  check: ceph versions; ceph mgr module ls
  confirms: the release is not in the driver's support matrix, or the module has failed
  advice: Use a driver release for that Ceph, or upgrade Ceph.

- kind: rbd-delete-in-use
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/rbd/controllerserver.go
  matches:
  - '\brbd (?!image)(?P<name>\S+) is still being used'
  means: the RBD image {name} cannot be deleted, as a node still has it mapped
  check: rbd status POOL/IMAGE
  confirms: it lists a watcher
  advice: Unmount and unmap it on that node.
  leadsTo: [delete-in-use]
