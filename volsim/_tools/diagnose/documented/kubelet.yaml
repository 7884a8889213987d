# The kubelet's volume manager and its plugins. catalogue.py describes the fields.

- kind: wait-timed-out
  level: follows
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet.go
  matches:
  - 'Unable to (attach or )?mount volumes.*(timed out waiting for the condition|context deadline
    exceeded|context canceled)'
  - 'timeout expired waiting for volumes to attach'
  - 'mounted volumes=.*(timed out waiting for the condition|context deadline exceeded|context
    canceled)'
  - 'Unable to (attach or )?mount volumes( for pod "[^"]*")?(: unmounted volumes=[^:]*)?(: (timed|timeout|context)\b[^:]*)?\W*$'
  means: the kubelet waited two minutes for the pod's volumes, and not all were mounted
  checkOnNode: journalctl -u kubelet --since -1h | grep -i -e mount -e volume
  gather: the operation that fails or has not returned

- kind: pod-held-up
  level: follows
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet.go
  matches:
  - 'Error syncing pod,?( skipping)?\W*$'
  - '(Back-off restarting failed container|with CrashLoopBackOff)'
  - '(Readiness|Liveness|Startup) probe (failed|errored)'
  - 'There were many similar errors\. Turn up verbosity to see them\.\W*$'
  - 'Node \S+ has been rebooted, boot id'
  means: the pod waits for something that another error names

- kind: not-listed-as-attached
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'Volume not attached according to node status'
  - 'is not yet attached according'
  means: the attach/detach controller has not listed the volume in the status of {node}; for some
    seconds that is normal
  check: kubectl get volumeattachments | grep -F {volume}
  gather: its VolumeAttachment, whose status has the attach error

- kind: not-in-use-yet
  level: harmless
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'has not been added to the list of VolumesInUse'
  means: the kubelet mounts only after its next status report has marked the volume in use

- kind: conflict
  level: harmless
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go
  matches:
  - 'the object has been modified; please apply your changes'
  means: a write from an outdated copy was refused, and is made again

- kind: cache-not-synced
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/util/manager/watch_based_manager.go
  matches:
  - 'failed to sync (secret|configmap) cache'
  - '(couldn''t propagate|failed to sync) object cache'
  means: the kubelet's watch of the Secret or ConfigMap did not fill within a second
  check: kubectl get pod {pod} -n {namespace}
  reasons:
  - cause: the API server is slow or throttles this kubelet, as when many pods start at once;
      it passes on a retry
    shows: the pod runs after a few tries
    advice: If the pod runs, nothing needs doing. Otherwise lower the load on the API server,
      or raise the kubelet's kubeAPIQPS.
  - cause: '{node} has lost its connection to the API server'
    shows: the pod stays stuck
    advice: Mend the connection, or restart the kubelet.

- kind: not-watched
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/util/manager/watch_based_manager.go
  matches:
  - 'object "[^"]*"/"[^"]*" not registered'
  means: the kubelet no longer watches that Secret or ConfigMap, as the pod has ended or the node
    is not ready yet; the object itself is not at fault
  check: kubectl get pod {pod} -n {namespace} -o wide
  confirms: the pod has completed, or its node has just started
  advice: For a pod that has completed the message is harmless. Otherwise look at why the node
    is not ready.

- kind: missing-secret
  simulate: [object]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/secret/secret.go
  matches:
  - 'secrets? "(?P<name>[^"]+)" not found'
  lacks: Secret
  means: 'there is no Secret "{name}" in the namespace where it is looked for: it does not exist,
    as whatever should create it has not'
  check: kubectl get secrets -A --field-selector metadata.name={name}
  confirms: it is absent, or in another namespace
  advice: Create the Secret in that namespace or correct the name. If a controller or a job makes
    it, such as cert-manager, check that this is installed and has run.
  leadsTo: [not-watched]

- kind: missing-configmap
  simulate: [object]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/configmap/configmap.go
  matches:
  - 'configmaps? "(?!kube-root-ca)(?P<name>[^"]+)" not found'
  lacks: ConfigMap
  means: 'there is no ConfigMap "{name}" in the pod''s namespace: it does not exist, as whatever
    should create it has not'
  check: kubectl get configmaps -A --field-selector metadata.name={name}
  confirms: it is absent, or in another namespace
  advice: Create the ConfigMap in the pod's namespace, correct the name, or mark the volume optional.
  leadsTo: [not-watched]

- kind: missing-root-ca
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/certificates/rootcacertpublisher/publisher.go
  matches:
  - 'configmaps? "kube-root-ca\.crt" not found'
  means: the controller manager has not published kube-root-ca.crt in this namespace
  check: kubectl get configmap kube-root-ca.crt -n {namespace}
  confirms: it is still absent
  advice: In a new namespace this passes in seconds. Otherwise check that kube-controller-manager
    runs, and that no webhook or quota refuses its ConfigMap.

- kind: missing-key
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/configmap/configmap.go
  matches:
  - 'references non-existent (config|secret) key:? ?(?P<name>[\w.-]*)'
  means: the volume's items name the key {name}, which the ConfigMap or Secret does not have
  check: kubectl describe configmaps,secrets -n {namespace}
  confirms: the object lists other keys
  advice: Add the key, or correct the volume's items.

- kind: missing-endpoints
  simulate: [object]
  source: https://github.com/kubernetes/kubernetes/blob/fa1963005611dcdd66949332c7f9a811a8c17993/pkg/volume/glusterfs/glusterfs.go
  matches:
  - 'endpoints "(?P<name>[^"]+)" not found'
  means: there are no Endpoints "{name}" in the pod's namespace, which the GlusterFS volume needs
  check: kubectl get endpoints {name} -n {namespace}
  confirms: they are not found
  advice: Create the Endpoints, with a Service of that name so that they are kept.

- kind: token-refused
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/token/token_manager.go
  matches:
  - 'failed to fetch token:.*(serviceaccounts? "[^"]*" not found|is being terminated)'
  means: the API server gives no token for the pod's projected volume
  check: kubectl get serviceaccounts -n {namespace}
  reasons:
  - cause: the pod or its service account has been deleted
    shows: the account is absent
    advice: Create the service account again, and replace the pod.

- kind: node-may-not-read
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/auth/authorizer/node/node_authorizer.go
  matches:
  - 'no relationship found between node'
  means: the node authorizer does not see a pod on {node} that uses this object, so the kubelet
    may not read it
  check: kubectl get pod {pod} -n {namespace} -o wide
  reasons:
  - cause: the pod has just been created or deleted, and the authorizer's graph lags or has dropped
      it
    shows: the pod is gone, or runs by now
    advice: Nothing needs doing if it passes.
  - cause: the claim is not bound, or the kubelet's credentials name another node
    shows: the pod stays stuck
    advice: Bind the claim, and check that the kubelet's certificate has the node's name.

- kind: missing-host-path
  simulate: [host-path]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/hostpath/host_path.go
  matches:
  - 'hostPath type check failed: (?!\S*(docker|containerd|crio|dockershim)\.sock|\S*/(plugins_registry|kubelet(/pods|/plugins)?)/?\s)(?P<path>.+?)
    is not a (?P<type>directory|file|socket file|character device|block device)'
  means: the hostPath {path} does not exist on {node}, or is not a {type} as its type demands
  checkOnNode: ls -ld {path}
  confirms: it is absent, or of another type
  advice: Create it on the node or correct the path and the type. A node that is itself a container,
    as with kind or minikube, must have the path inside.

- kind: other-runtime-socket
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/hostpath/host_path.go
  matches:
  - 'hostPath type check failed: (?P<path>\S*(docker|containerd|crio|dockershim)\.sock) is not
    a (socket )?file'
  means: '{node} has no socket at {path}: it runs another container runtime, or keeps the socket
    elsewhere'
  check: kubectl get node {node} -o wide
  confirms: CONTAINER-RUNTIME names another runtime, or a distribution with its own paths
  advice: Point the hostPath at the socket of the node's runtime, such as /run/containerd/containerd.sock
    or /run/k3s/containerd/containerd.sock.

- kind: missing-volume-path
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/hostutil/hostutil.go
  matches:
  - 'MountVolume\.NewMounter initialization failed.*path "(?P<path>[^"]+)" does not exist'
  - '~local-volume.*special device (?P<path>/(?!dev/)\S+) does not exist'
  - 'failed for volume "[^"]*" : path "(?P<path>[^"]+)" does not exist'
  - 'SetUp failed(?!.*rpc error).*special device (?P<path>/(?!dev/|\S*/(pods|plugins)/)\S+) does not exist'
  means: the local volume's path {path} does not exist on {node}, as the kubelet sees it; nothing
    creates it
  checkOnNode: ls -ld {path}
  reasons:
  - cause: the directory was never made on {node}, or its disk is not mounted there
    shows: it is absent
    advice: Create the directory, or mount the disk there.
  - cause: the kubelet runs in a container, as with RKE, that does not have the path
    favouredBy: [kubelet-contained]
    shows: it is there
    advice: Bind the path into the kubelet's container.
  simulateToo: [host-path]

- kind: missing-subpath-base
  level: general
  simulate: [host-path]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - 'Error: l?stat (?P<path>/[^:]*): no such file or directory'
  means: '{path} does not exist where the kubelet looks for it, and a subPath needs it'
  checkOnNode: ls -ld {path}
  reasons:
  - cause: the hostPath is not on the node, and nothing makes a hostPath that has no type
    shows: it is absent
    advice: Create it, or give the hostPath the type DirectoryOrCreate.
  - cause: the kubelet runs in a container that does not have the path
    shows: it is there
    advice: Bind the path into the kubelet's container.

- kind: subpath-not-prepared
  level: vague
  simulate: [all]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - 'failed to prepare subPath for volumeMount "[^"]*" of container "[^"]*"\W*($|pod=)'
  means: the kubelet could not bind the subPath, and its event leaves the reason out
  checkOnNode: journalctl -u kubelet --since -1h | grep -i subpath
  gather: the error behind the event
  causeIf: [network|fuse]
  reasons:
  - cause: the volume's mount has gone stale or its FUSE daemon has died, under a subPath that
      is still bound
    shows: stale file handle, or transport endpoint is not connected
    advice: Delete the pod, so that the volume is mounted afresh.
  - cause: the subPath's source was deleted or replaced while it was bound
    shows: no such file or directory
    advice: Delete the pod, so that the subPath is bound afresh.
  - cause: the subPath leads through a symlink or a file, or the volume refuses root
    shows: not a directory, or permission denied
    advice: Correct the subPath, or the volume's permissions.

- kind: subpath-not-made
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - 'failed to create subPath directory for volumeMount'
  means: the kubelet could not create the subPath's directory in the volume; its log has the reason
  checkOnNode: journalctl -u kubelet --since -1h | grep -i subpath
  reasons:
  - cause: the share squashes root or fixes its owner, so the kubelet may not create directories
    when: [nfs|denied]
    shows: permission denied
    advice: Create the directory on the server, or export with no_root_squash.
  - cause: the volume is read-only or full, and lacks that directory
    shows: read-only file system, or no space left
    advice: Create the directory beforehand, mount the volume writable, or free space on it.
  - cause: the volume's mount is stale or broken
    shows: stale file handle, or an I/O error
    advice: Delete the pod, so that the volume is mounted afresh.
  simulateToo: [full]

- kind: not-mounted-is-an-error
  simulate: [unmounted, overlay]
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_linux.go
  matches:
  - 'umount(\.nfs4?)?: (?P<path>\S+): not mounted'
  means: the path is already unmounted, and the code that tears it down treats `not mounted` as
    a failure at every retry
  checkOnNode: findmnt {path}
  confirms: it prints nothing, while the error repeats
  advice: Upgrade the kubelet or driver that logs it; for NFS on 1.26.0 the fix is PR 114605.
    Until then remove the empty directory with rmdir.

- kind: orphaned-directory
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_volumes.go
  matches:
  - 'orphaned pod "?(?P<uid>[\w<>-]+)"? found, but.*(not a directory|directory not empty|volume
    (sub)?paths are still present)'
  means: the directory of a deleted pod still has files, typically a CSI volume's vol_data.json,
    as the node rebooted, crashed or lost its mounts before the volume was torn down; the orphan
    sweep removes only empty directories
  checkOnNode: findmnt -l | grep -F {uid}; find /var/lib/kubelet/pods/{uid}/volumes -maxdepth
    3
  confirms: nothing is mounted, and only leftover files are listed
  advice: It harms no running pod. Only once you have seen that nothing is mounted there, delete
    the leftover files, and the kubelet removes the rest.

- kind: volume-data-lost
  simulateToo: [outage]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_util.go
  matches:
  - 'failed to (open|load) volume data file.*no such file or directory'
  means: the volume's vol_data.json is missing, so the kubelet cannot tell which driver to ask
    for the unmount; it was removed by a failed set-up, the orphan sweep or a person while the
    volume's directory stayed
  checkOnNode: findmnt -l | grep -F {volume}
  confirms: nothing is mounted for that pod, and its directory has no vol_data.json
  advice: Unmount what is left, remove the volume's directory with rmdir, never rm -r, and restart
    the kubelet.

- kind: volume-data-damaged
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_util.go
  matches:
  - 'failed to parse volume data file'
  means: the volume's vol_data.json is empty or damaged, as after a power cut or a full disk
  checkOnNode: find /var/lib/kubelet -maxdepth 6 -name vol_data.json -size 0
  confirms: it lists the file
  advice: Unmount what is left of the volume, move that file away, remove its directory with
    rmdir, never rm -r, and restart the kubelet.

- kind: device-still-referenced
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'is still mounted by other references(?! \[[^\]\s]*/pods/[^\]\s]*\])'
  when: ['!windows']
  means: the kubelet does not unstage {volume}, as its filesystem is mounted at another path too
  checkOnNode: findmnt -l -o TARGET,SOURCE,FSROOT
  reasons:
  - cause: the kubelet's root is a bind mount or a symlink, so each mount shows twice
    favouredBy: [same-twice]
    shows: the same mount under two roots
    advice: Give the kubelet and the driver the real path as their root, or make the bind private.
  - cause: a pod or agent with a hostPath over the kubelet's root has copied the mount
    shows: a mount under another path
    advice: Unmount that path, and use HostToContainer for such a hostPath.
  - cause: the kubelet was upgraded to 1.24 or later with the volume mounted, and its older
      staging path was left
    when: [old-staging]
    favouredBy: [old-staging]
    shows: the same source under csi/pv too
    advice: Unmount the path under csi/pv. Drain a node before such an upgrade.
  - cause: the node mounts the same share for another PV or for itself, and all mounts of one
      share count as references
    when: [network|other-staging, '!old-staging']
    favouredBy: [network, other-staging]
    shows: the same source at another PV's globalmount, or at a path of the host's own
    advice: Give each PV a folder of its own on the server. To free this one, unmount the other
      path once nothing uses it.

- kind: target-not-empty
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - '(TearDown|Unmount|Unpublish|clean mount dir)(?!.*(volume-subpaths|~empty-dir)).*directory not empty'
  means: 'the volume''s target directory has files in it though nothing is mounted there: the
    pod wrote to the node''s own disk while the mount was absent'
  checkOnNode: findmnt -l | grep -F {volume}
  confirms: nothing is mounted at the pod's path, and it has files
  advice: 'Only once `mountpoint` says that nothing is mounted there, move those files away, and
    keep them: they are not on the volume. Then find why the mount was absent, such as a node
    plugin without Bidirectional propagation.'

- kind: mount-point-corrupt
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_attacher.go
  matches:
  - 'mkdir (?P<path>\S*(globalmount|/mount|volumes/\S+)): file exists'
  means: an earlier mount is still at that path and is broken, so stat fails and the directory
    cannot be made
  checkOnNode: timeout 5 stat {path}
  reasons:
  - cause: the mount went stale when its server restarted, its FUSE daemon died with the node
      plugin, or its client was evicted
    when: ['!disk']
    shows: stale file handle, not connected, host is down or permission denied
    advice: Stop the pods that use it on {node}, and unmount that path; it is then mounted afresh.
  - cause: the disk was lost under its filesystem, which shut down
    when: ['!network', '!fuse']
    shows: input/output error
    advice: Stop the pods that use it on {node}, and unmount that path; it is then mounted afresh.
  simulateToo: [server, dead-fuse]

- kind: fs-group
  simulate: [files]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/volume_linux.go
  matches:
  - 'Setting volume ownership for .* (fsGroup set|is taking longer than expected)'
  - 'VolumePermissionChangeInProgress'
  means: fsGroup makes the kubelet change the ownership of every file in the volume at each mount,
    and the volume has many
  checkOnNode: df -i | grep -F {volume}
  confirms: it has hundreds of thousands of inodes in use
  advice: 'Set fsGroupChangePolicy: OnRootMismatch in the pod''s securityContext, or drop fsGroup.'

- kind: fs-group-refused
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - 'applyFSGroup failed.*(permission denied|operation not permitted|read-only file system)'
  means: the kubelet applies fsGroup with chown as root, and the volume refuses that, as an export
    with root_squash does
  check: kubectl get csidriver {driver} -o yaml
  confirms: fsGroupPolicy lets the kubelet change ownership
  advice: Drop fsGroup or set the driver's fsGroupPolicy to None, or export with no_root_squash.

- kind: driver-not-registered
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'driver name (?P<driver>\S+) not found in the list of registered CSI drivers'
  - 'CSINode (?P<node>\S+) does not contain driver (?P<driver>[\w.-]+)'
  - 'node "[^"]*" has no NodeID annotation'
  - 'cannot find NodeID for driver "(?P<driver>[^"]+)"'
  - '^(?!.*rpc error).*csinodes?(\.storage\.k8s\.io)? "(?P<node>[^"]+)" not found'
  - 'node has no NodeID annotation'
  means: no node plugin of {driver} has registered with the kubelet on {node}
  check: kubectl get daemonsets -A; kubectl get pods -A --field-selector spec.nodeName={node}
  reasons:
  - cause: the driver's DaemonSet does not tolerate a taint of {node} that this pod tolerates, so
      no node plugin runs there
    when: [tolerations, '!other-root', '!plugin-unready', '!plugin-running', '!stage-unmount']
    favouredBy: [tolerations]
    shows: no pod of the driver
    advice: Add that toleration to the driver's DaemonSet.
  - cause: the driver was removed from {node} while a pod still had its volume, so nothing can
      unmount that
    kind: plugin-removed
    when: [stage-unmount, '!plugin-running']
    favouredBy: [plugin-stopped]
    shows: no pod of the driver
    advice: Run the node plugin there again until its volumes are unmounted.
  - cause: the driver is not installed under that name, or its DaemonSet is not scheduled on
      {node}
    when: ['!provisioned', '!stage-unmount', '!plugin-running']
    shows: no pod of the driver
    advice: Install the driver, with tolerations and a node selector that cover the node.
  - cause: the node plugin does not run on {node}, as its DaemonSet is not scheduled there, for a
      taint or a nodeSelector
    when: [provisioned, '!tolerations', '!no-tolerations', '!stage-unmount', '!plugin-running']
    shows: no pod of the driver
    advice: Give the driver's DaemonSet the tolerations and node selector for that node.
  - cause: the node plugin was installed for another kubelet root directory than the node has, as
      on MicroK8s, k0s or RKE, so the kubelet never sees its registration socket
    kind: other-kubelet-root
    when: ['!stage-unmount']
    favouredBy: [other-root, plugin-running]
    shows: the driver's pod is Running, and its plugins_registry hostPath is not under the
      kubelet's --root-dir
    advice: Set the driver's kubelet directory to the kubelet's --root-dir.
  - cause: the node plugin is crashing, or is still starting on a new or restarted node
    when: ['!plugin-running']
    favouredBy: [plugin-unready, restarted]
    shows: the driver's pod is not ready, or is new
    advice: Read its log. If it has only just started, the retry succeeds.
  - cause: the node plugin has only just started, or its registrar failed or lost its
      registration, as at a restart of the kubelet
    when: [plugin-running|stage-unmount]
    shows: the driver's pod is Running, and the root is right
    advice: Read the registrar's log, and restart the driver's pod. If it serves FUSE mounts, that
      breaks them.
  - cause: the node plugin's DaemonSet does not select {node}
    when: [provisioned, no-tolerations, '!stage-unmount', '!plugin-running']
    shows: no pod of the driver
    advice: Widen the DaemonSet's node selector.
  simulateToo: [manifests]

- kind: driver-socket-dead
  source: https://github.com/juicedata/juicefs-csi-driver/blob/5e5a4b3b9b82/docs/en/administration/troubleshooting-cases.md
  matches:
  - 'dial unix (?P<path>\S*csi\S*): connect: (connection refused|no such file or directory)'
  - 'Still connecting to unix://(?P<path>\S+)'
  - 'dial unix (?P<path>\S*/plugins/\S+): connect: (connection refused|no such file or directory)'
  means: nothing listens on the driver's socket {path}
  check: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  reasons:
  - cause: the driver's container is down, crashing or was removed from {node}, while its registration
      stays
    shows: its pod is absent or restarts
    advice: Read the log of the driver's own container, and bring it back. Remove a driver only
      after its volumes.
  - cause: the socket's path in the driver's manifests does not match the kubelet's root directory
    favouredBy: [other-root]
    shows: its pod is Running
    advice: Make --kubelet-registration-path and the hostPath agree with the kubelet's --root-dir.

- kind: driver-died
  level: general
  source: https://github.com/grpc/grpc-go/blob/4793ad047466/README.md
  matches:
  - 'code = Unavailable desc = (error reading from server: EOF|transport is closing|.*connection
    reset by peer)'
  means: the driver's process died during the call
  check: kubectl get pods -A -o wide | grep -i csi
  reasons:
  - cause: its container was killed for its memory limit, or restarted for an upgrade
    shows: OOMKilled, or a new pod
    advice: Raise the driver's memory limit. After an upgrade the retry succeeds.
  - cause: the driver crashes on this request, as on a parameter or an access mode that it does
      not expect
    shows: restarts, and a panic in its log with --previous
    advice: Correct what the panic names in the class or the claim, or upgrade the driver.

- kind: topology-collision
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/nodeinfomanager/nodeinfomanager.go
  matches:
  - 'detected topology value collision'
  means: the node has a topology label with another value than the driver reports, so the kubelet
    refuses to register it
  check: kubectl get node {node} --show-labels
  confirms: the label has the old value
  advice: Remove the label from the node, and restart the node plugin.

- kind: plugin-lacks-kubelet-root
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'rpc error.*(mkdir|stat|mount point) (?P<path>/\S*/(pods|plugins)/\S+?):? (no such file or directory|does
    not exist)'
  - 'failed to write file: no such file or directory'
  - 'rpc error.*no such file or directory[:,] (\w+ )?''(?P<path>/\S*/(pods|plugins)/[^'']+)'''
  - 'rpc error.*mount: (?P<path>/\S+): mount point does not exist'
  - 'kubelet rootdir \S+ is not equal'
  - 'target: \S+ not pre-created'
  - 'mount: (?P<path>/\S*(~csi/|/kubernetes\.io/csi/)\S+): mount point does not exist'
  - 'mount(\.nfs4?|\.cifs)?: mount point /\S*/(pods|plugins)/\S+ does not exist'
  - 'Couldn''t chdir to /\S*/(pods|plugins)/\S+ No such file'
  - 'rpc error.*mount point does not exist'
  - 'rpc error.*\b(open|lstat|chmod|create) (?P<path>/\S*/pods/\S+/mount(/\S+?)?): no such file or directory'
  when: [stage-mount]
  means: 'the node plugin cannot see the path that the kubelet gave it: its pod does not mount
    the kubelet''s root directory at the same path'
  checkOnNode: ps -o args= -C kubelet | grep -o -e '--root-dir[= ][^ ]*'
  confirms: the root differs from the hostPath in the driver's DaemonSet
  advice: Set the driver's kubelet directory to the kubelet's --root-dir, with Bidirectional propagation.

- kind: lifecycle-mode
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - 'volume mode "(?P<name>\w+)" not supported by driver (?P<driver>[\w.-]+)(?!.*no CSIDriver object)'
  means: the CSIDriver object does not allow volumes of the mode {name}
  check: kubectl get csidriver {driver} -o yaml
  confirms: volumeLifecycleModes lacks it
  advice: Use the other kind of volume, a claim or an inline one, or install the driver with that
    mode enabled.

- kind: no-csidriver-object
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - 'csidrivers?(\.storage\.k8s\.io)? "(?P<driver>[^"]+)" not found'
  - 'not supported by driver (?P<driver>\S+) \(no CSIDriver object\)'
  means: there is no CSIDriver object for {driver}, so the driver is not installed, or has another name
  check: kubectl get csidrivers
  confirms: it is not listed
  advice: Install the driver, with its CSIDriver object.

- kind: no-plugin
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/plugins.go
  matches:
  - 'no volume plugin matched(?! name: kubernetes.io/no-provisioner)'
  - 'failed to get Plugin from volumeSpec'
  means: this kubelet or controller has no plugin for the volume's type
  check: kubectl get pv {volume} -o yaml
  reasons:
  - cause: 'the class''s provisioner begins with kubernetes.io/ and is none that this release has:
      it is misspelt, was removed, or never provisioned, as for NFS'
    when: [stage-provision]
    shows: that provisioner in the class
    advice: Install an external provisioner and name it in the class, or create the PV yourself.
  - cause: the in-tree plugin was removed from this release, as GlusterFS was in 1.26 and RBD
      and CephFS in 1.31
    shows: an in-tree source
    advice: Move the volume to a CSI driver.
  - cause: the FlexVolume driver is not in the kubelet's volume plugin directory
    shows: a flexVolume source
    advice: Install it where --volume-plugin-dir points, and restart the kubelet.

- kind: volume-mode-mismatch
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/volumemanager/populator/desired_state_of_world_populator.go
  matches:
  - 'has volumeMode \w+, but is specified in volume(Mounts|Devices)'
  means: 'the claim''s volumeMode does not match how the pod uses it: Block needs volumeDevices,
    and Filesystem needs volumeMounts'
  check: kubectl get pvc -n {namespace} -o wide
  confirms: VOLUMEMODE is the other one
  advice: Change the pod, or give it a new claim with the other volumeMode.

- kind: claim-deleted
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/volumemanager/populator/desired_state_of_world_populator.go
  matches:
  - 'PVC is being deleted'
  - 'persistentvolumeclaim "(?P<claim>[^"]+)" is being deleted'
  means: '{claim} has been deleted, and only its protection finalizer keeps it; no new pod may
    use it'
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: it is Terminating, and Used By lists pods
  advice: To keep the data, first set the PV's reclaim policy to Retain. Then delete the pods that
    use it, and create the claim again.

- kind: selinux-conflict
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/volumemanager/cache/desired_state_of_world.go
  matches:
  - 'conflicting SELinux labels'
  - 'already mounted with a different SELinux'
  means: two pods on the node use the volume with different SELinux labels, and a mount can have
    only one
  check: kubectl get pods -n {namespace} -o yaml | grep -A4 seLinuxOptions
  confirms: their levels differ
  advice: 'Give the pods one label, or set seLinuxChangePolicy: Recursive on both.'

- kind: storage-evicted
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/eviction/helpers.go
  matches:
  - 'Usage of EmptyDir volume "[^"]*" exceeds the limit'
  - 'ephemeral local storage usage exceeds'
  - 'exceeded its local ephemeral storage limit'
  means: the pod wrote more to an emptyDir or its own layer than its sizeLimit or ephemeral-storage
    limit allows, and was evicted
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has that limit
  advice: Raise the limit, write less, or move the data to a persistent volume.

- kind: node-disk-pressure
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/eviction/helpers.go
  matches:
  - 'node was low on resource: (ephemeral-storage|inodes)'
  - 'node had condition: \[?DiskPressure'
  - 'taint \{node.kubernetes.io/disk-pressure'
  means: the node's own disk is nearly full, so its kubelet evicts and refuses pods
  checkOnNode: df -h /var/lib/kubelet; df -i /var/lib/kubelet
  confirms: it is past the eviction threshold
  advice: 'Free or enlarge the node''s disk: images, logs and emptyDirs all count.'

- kind: systemd-scope-fails
  source: https://github.com/systemd/systemd/blob/76efb0ed82f5/src/run/run.c
  matches:
  - 'Failed to start transient scope unit'
  means: the kubelet runs each mount through systemd-run, and systemd refuses or does not answer,
    as when leaked mount units have piled up
  checkOnNode: systemctl list-units --all --no-legend | wc -l
  confirms: it hangs, or counts tens of thousands
  advice: Run systemctl daemon-reexec or reboot the node, and upgrade systemd.

- kind: other-kubelet-root
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/troubleshooting-none-standard-kubelet-dir.md
  matches:
  - 'hostPath type check failed: (?P<path>\S*/(plugins_registry|kubelet(/pods|/plugins)?))/? is not a directory'
  means: the driver's pod mounts {path} of the kubelet, and {node} has no such directory
  checkOnNode: ps -e -o args= | grep -o -e '--root-dir[= ][^ ]*'
  reasons:
  - cause: the driver was installed for another kubelet root directory than {node} has, as on
      MicroK8s, k0s or RKE
    favouredBy: [other-root]
    shows: a root that the path is not under
    advice: Set the driver's kubelet directory to the kubelet's --root-dir.
  - cause: the root is right, and the kubelet has not made that folder in it, as one without the
      plugin watcher does not
    shows: the path's own root, or nothing, which means /var/lib/kubelet
    advice: Create the folder, or give the hostPath the type DirectoryOrCreate.
  leadsTo: [driver-not-registered, driver-socket-dead]

- kind: mount-not-propagated
  source: https://github.com/digitalocean/csi-digitalocean/blob/0711283de556/driver/mounter.go
  matches:
  - 'applyFSGroup failed.*~csi/[^/\s]+/mount: no such file or directory'
  - 'mount propagation for target \S+ is not enabled'
  means: 'the driver reported the mount as made, and the kubelet does not see it: the node plugin
    does not mount the kubelet''s root directory at the same path with Bidirectional propagation'
  checkOnNode: ps -e -o args= | grep -o -e '--root-dir[= ][^ ]*'
  confirms: the root differs from the mountPath in the driver's DaemonSet
  advice: Set the driver's kubelet directory to the kubelet's --root-dir, with Bidirectional propagation.

- kind: subpath-left-behind
  level: general
  simulate: [stale, dead-fuse]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/subpath/subpath_linux.go
  matches:
  - 'error deleting \S*volume-subpaths.*directory not empty'
  means: the kubelet took a subPath's mount for absent and skipped it, as its source was deleted, so
    the directory above cannot be removed
  checkOnNode: findmnt -l | grep -F volume-subpaths
  confirms: the pod still has a subPath mounted
  advice: Unmount that path. The kubelet then removes the rest.

- kind: flexvolume-output
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/flexvolume/driver-call.go
  matches:
  - 'SetUp failed for volume "[^"]*" : (invalid character .* looking for beginning of value|unexpected end of JSON input)'
  means: the FlexVolume driver on {node} printed something else than JSON, as when its script fails or
    lacks a program that it calls
  checkOnNode: journalctl -u kubelet | grep -F 'Failed to unmarshal output'
  confirms: it has the driver's output
  advice: Mend what that output names.

- kind: pod-mount-remains
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'is still mounted by other references \[(?P<path>[^\]\s]*/pods/[^\]\s]*)\]'
  means: the kubelet holds {volume} to be unmounted from every pod, but a pod's mount of it is still there
  checkOnNode: findmnt {path}; systemctl show kubelet -p ActiveEnterTimestamp
  reasons:
  - cause: the driver answered NodeUnpublishVolume with OK and did not unmount it
    shows: the mount, and no restart since the pod was deleted
    advice: Unmount that path, and report it to the driver's authors.
  - cause: the kubelet restarted while the pod was going, and did not take that mount into its state
    favouredBy: [restarted]
    shows: the mount, and such a restart
    advice: Restart the kubelet again, or unmount that path.
  simulateToo: [unpublish]

- kind: image-filesystem-unmeasured
  level: harmless
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/images/image_gc_manager.go
  matches:
  - 'invalid capacity 0 on image filesystem'
  means: a kubelet that has just started has no statistics yet

- kind: api-unreachable
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/volumemanager/populator/desired_state_of_world_populator.go
  matches:
  - 'failed to fetch (token|PVC?)\b.*(dial tcp|TLS handshake timeout|connection lost|Client\.Timeout)'
  - '(SetUp failed|Couldn.t get (secret|configMap))(?!.*rpc error).*Get "?https://\S+/api/v1/namespaces/\S+.*(dial tcp|timeout|EOF|connection lost)'
  means: the kubelet on {node} cannot reach the API server, from which it reads claims and tokens
  check: kubectl get node {node}
  confirms: the node is NotReady, or was when the error came
  advice: Mend the node's connection to the API server. The kubelet retries by itself.

- kind: subpath-escapes
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/subpath/subpath_linux.go
  matches:
  - 'subpath "[^"]*" not within volume path'
  - 'is outside of allowed base'
  - 'SubPath \S+ must not be an absolute path'
  - 'subpath \S+ is an unexpected symlink'
  means: the subPath is absolute, or is a symlink that leads out of its volume, and the kubelet
    refuses both
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: the subPath begins with a slash, or names a symlink in the volume
  advice: Use a relative path of a real file or directory, or mount the link's target as a volume.

- kind: bad-item-path
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/atomic_writer.go
  matches:
  - 'invalid path: (must|filenames must)'
  means: an item of the ConfigMap, Secret or projected volume has a path that is absolute, too long
    or has `..`
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: the volume's items have such a path
  advice: Give each item a relative path inside the volume.

- kind: resize-unsupported
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/resizefs_linux.go
  matches:
  - 'resize of format \S+ is not supported'
  - 'NodeExpand is not supported by'
  means: the volume's filesystem must grow on the node, and its driver cannot grow this one
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: it has the condition FileSystemResizePending
  advice: Upgrade the driver, or copy the data to a new claim of the larger size.
  simulateToo: [resize]

- kind: mount-unreadable
  level: general
  source: https://github.com/kubernetes/mount-utils/blob/a6241358a7bf/mount_helper_common.go
  matches:
  - 'Error checking (if )?path\b.*stat (?P<path>/[^\s:]+): (resource temporarily unavailable|permission
    denied|invalid argument|required key not available|key has expired)'
  when: ['!ceph']
  means: the mount at {path} is broken, as its server no longer takes the mount's credentials or has
    dropped its session, and the failed stat comes before any unmount
  checkOnNode: timeout 5 stat {path}; dmesg | tail -20
  confirms: stat fails alike, and the kernel logs a refused login or a reconnect
  advice: Unmount that path by hand, and bring the volume's credentials up to date.
  leadsTo: [orphaned-directory]

- kind: registration-fails
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/pluginmanager/operationexecutor/operation_generator.go
  matches:
  - 'plugin registration failed with err'
  means: the kubelet found the node plugin and could not register it
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  gather: the errors of the registrar and of the driver's NodeGetInfo

- kind: volume-not-set-up
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - 'cannot find volume "(?P<name>[^"]+)" to mount into container'
  means: the kubelet starts a container while it does not hold the volume {name} to be mounted
  check: kubectl get pod {pod} -n {namespace} -o yaml
  reasons:
  - cause: the pod has ended or is being deleted, and its volumes were already torn down
    shows: a deletionTimestamp, or the phase Failed or Succeeded
    advice: Let the pod be replaced.
  - cause: two volumes of the pod are the same claim or storage, and the kubelet mounts only one
    shows: one claim named twice
    advice: Name the claim once, and mount it twice.

- kind: node-out-of-resources
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/fork.2
  matches:
  - 'fork/exec \S+: (too many open files|cannot allocate memory|resource temporarily unavailable)'
  when: [stage-mount|stage-unmount]
  means: the mount program cannot be started, as {node} or its caller is out of memory, processes
    or file descriptors
  checkOnNode: free -m; cat /proc/sys/fs/file-nr /proc/loadavg
  confirms: one is at its limit
  advice: Find what leaks them, and restart it or raise the limit.

- kind: inotify-exhausted
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/inotify_add_watch.2
  matches:
  - '(directory watch|inotify).{0,60}no space left on device'
  means: '{node} has used up its inotify watches; its disk is not full'
  checkOnNode: sysctl fs.inotify.max_user_watches
  confirms: the limit is low for the number of pods
  advice: Raise fs.inotify.max_user_watches.

- kind: missing-parent
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/hostpath/host_path.go
  matches:
  - 'SetUp failed for volume "[^"]*"[^:]* : open (?P<path>(?!\S*/pods/)/\S+): no such file or directory'
  means: the directory above the hostPath {path} does not exist on {node}, and FileOrCreate makes
    only the file
  checkOnNode: ls -ld "$(dirname {path})"
  confirms: it is missing
  advice: Create that directory, or add it as a hostPath of the type DirectoryOrCreate.

- kind: fs-group-race
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/volume_linux.go
  matches:
  - 'applyFSGroup failed.*lstat (?!\S*/mount:)(?P<path>\S+): no such file or directory'
  means: a file was removed while the kubelet walked the volume for fsGroup, which fails the mount
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: Used By lists another pod, which is writing there
  advice: 'Set fsGroupChangePolicy: OnRootMismatch.'

- kind: node-outside-affinity
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - '(Mount|Map)Volume\.NodeAffinity check failed'
  means: 'the PV''s node affinity does not match the labels of {node}: the pod was put there by
    nodeName, or the node''s name or labels have changed'
  check: kubectl get pv {volume} -o yaml; kubectl get node {node} --show-labels
  confirms: the node lacks the label that the PV demands
  advice: Run the pod where the volume is, or restore the label. A PV's affinity changes only by
    making it again.

- kind: pod-replaced
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/noderestriction/admission.go
  matches:
  - 'the UID in the bound object reference .{0,60}does not match'
  - 'failed to fetch token: pods? "[^"]*" not found'
  means: the pod was deleted, or replaced under its name, while the kubelet was still setting its
    volumes up, so it gets no token
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it is gone, or has another UID
  advice: Nothing is wrong with the volume. If it goes on, find what keeps deleting the pod.

- kind: kubelet-unauthorized
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/token/token_manager.go
  matches:
  - '(failed to fetch (token|PVC?)\b(?!.*rpc error).{0,80}|for volume "[^"]*" :)\s*Unauthorized'
  - 'failed to fetch token.*x509: certificate has expired'
  means: the API server does not accept the kubelet's credentials, as when its certificate has
    expired
  checkOnNode: openssl x509 -noout -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem
  confirms: it has expired
  advice: Renew the kubelet's certificate, and restart it.

- kind: device-still-open
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'the device is in use when it was no longer expected to be in use'
  - 'device \S+ \(aka \S+\) is still in use'
  means: 'the volume is unmounted on the host, and its device is still open: another mount
    namespace has a copy of the mount, or a process has the device'
  checkOnNode: grep -l {volume} /proc/*/mountinfo
  confirms: it lists processes that still have the mount
  advice: Restart the container or service of those processes, and give its hostPath
    HostToContainer propagation.

- kind: huge-pages-not-requested
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/emptydir/empty_dir.go
  matches:
  - 'hugePages storage requested, but there is no resource request'
  - 'can''t be used if container requests multiple huge page sizes'
  means: the emptyDir has the medium HugePages, and the containers do not request huge pages of
    exactly one such size
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has no matching hugepages-* request
  advice: Request them, and name the size in the medium, such as HugePages-2Mi.

- kind: unknown-medium
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/emptydir/empty_dir.go
  matches:
  - 'unknown storage medium'
  means: the medium of the emptyDir is not Memory, HugePages or empty; its letter case counts
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has another medium
  advice: Correct it.

- kind: local-path-is-a-file
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/local/local.go
  matches:
  - 'only directory and block device are supported'
  means: the path of the local volume is a file or a character device on {node}, which a local
    volume cannot be
  check: kubectl get pv {volume} -o yaml
  confirms: its path is such a file
  advice: Use a directory or a block device, or a hostPath for a file.

- kind: node-root-read-only
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/mkdir.2
  matches:
  - '(mkdir|open|chmod|remove|symlink) \S*/kubelet/(pods/[\w-]+(/(volumes(/kubernetes\.io~(secret|configmap|projected|empty-dir|downward-api)\S*)?|etc-hosts|containers\S*))?|plugins\S*): read-only file system'
  when: [stage-mount|stage-unmount]
  means: the filesystem that has the kubelet's directory on {node} is read-only, as after errors
    of the node's own disk
  checkOnNode: findmnt -T /var/lib/kubelet; dmesg | tail -30
  confirms: it is mounted ro
  advice: Drain the node, and repair or replace its disk.
  leadsTo: [host-read-only]

- kind: host-path-not-made
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/hostpath/host_path.go
  matches:
  - 'SetUp failed for volume "[^"]*"[^:]* : mkdir (?P<path>(?!\S*/(pods|plugins)/)/\S+): (permission denied|operation not permitted|not a directory|file exists)'
  means: 'the kubelet cannot create the hostPath {path}: a file, a dangling link or a broken mount
    is in its way on {node}, or the filesystem there refuses root'
  checkOnNode: namei -l {path}
  confirms: a part of the path is no usable directory
  advice: Remove what is in the way, or use another path.

- kind: subpath-variable
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/container/helpers.go
  matches:
  - 'Error: missing value for (?P<name>\w+)'
  means: the subPathExpr uses the variable {name}, which the container does not define, or which
    is empty
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: the container's env lacks it
  advice: Define it in that container's env.

- kind: loop-device-fails
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/volumepathhandler/volume_path_handler_linux.go
  matches:
  - 'makeLoopDevice failed'
  means: the kubelet locks a raw block volume with a loop device, and losetup fails
  checkOnNode: losetup -f; ls -l /dev/loop-control
  reasons:
  - cause: 'the node has no free loop device: the module is not loaded, or a containerized kubelet
      does not see the host''s /dev'
    shows: an error, or no such file
    advice: Load the loop module, and give the kubelet the host's /dev.
  - cause: the volume's device has gone, or the driver published no block device
    shows: a free device
    advice: Read the node plugin's log, and stop the pod so that the volume is staged afresh.

- kind: resize-read-only
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'requested read-only file system'
  means: the pod mounts the claim readOnly, so the kubelet does not expand it; the mount goes on
  check: kubectl get pvc {claim} -n {namespace} -o jsonpath='{{.spec.resources}} {{.status.capacity}}'
  reasons:
  - cause: nothing has to grow, as a kubelet before 1.30 says this of each read-only claim whose
      driver can expand
    shows: a capacity that meets the request
    advice: Ignore it, or upgrade to 1.30.
  - cause: the claim was resized, and its filesystem has yet to grow
    shows: a capacity below the request
    advice: Mount it writable once.
  leadsTo: [read-only-filesystem]

- kind: mount-killed
  level: vague
  source: https://github.com/kubernetes-sigs/aws-efs-csi-driver/blob/a4fc67600be6/docs/faq.md
  matches:
  - 'mount failed: signal: killed'
  means: the mount program was killed before it ended
  checkOnNode: dmesg | grep -i "out of memory"
  reasons:
  - cause: the node plugin's container reached its memory limit
    shows: a kill in its cgroup
    advice: Raise the plugin's memory limit.
  - cause: the mount hung on a server that does not answer, and was killed at a timeout
    shows: nothing
    advice: Open the path to the server.

- kind: no-token-endpoint
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/token/token_manager.go
  matches:
  - 'failed to fetch token:.*(could not find the requested resource|does not have TokenRequest)'
  means: the API server has no TokenRequest endpoint, as its service account issuer and signing
    key are not set
  check: kubectl get --raw /api/v1
  confirms: serviceaccounts/token is not listed
  advice: Set the API server's --service-account-issuer and --service-account-signing-key-file.

- kind: mount-table-unsteady
  source: https://github.com/kubernetes/utils/blob/cc00b5710d06/io/read.go
  matches:
  - 'could not get consistent content of /proc/\S*mount'
  means: the mount table of {node} changes between each two reads, as it has very many mounts or
    pods come and go quickly
  checkOnNode: wc -l /proc/mounts
  confirms: it has thousands
  advice: Find what leaks mounts, or start fewer pods at once. The operation is retried.

- kind: mount-limit
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/libmount/src/context_mount.c
  matches:
  - 'mount\(2\) system call failed: No space left on device|mount table full'
  when: [stage-mount, '!disk', '!longhorn']
  means: '{node} has as many mounts as fs.mount-max allows, typically as propagation has
    multiplied them; its disk is not full'
  checkOnNode: wc -l /proc/mounts; sysctl fs.mount-max
  confirms: the two are close
  advice: Find the path that repeats, remove the Bidirectional mount that copies it, and reboot.

- kind: plugin-path-read-only
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/mkdir.2
  matches:
  - '(rpc|GRPC) error.*\bmkdir (?P<path>/(?!\S*/(mount|globalmount)/)\S*): read-only file system'
  when: [stage-mount]
  means: the node plugin cannot create {path}, which in its container lies on a read-only
    filesystem
  checkOnNode: ps -o args= -C kubelet | grep -o -e '--root-dir[= ][^ ]*'; readlink -f
    /var/lib/kubelet/pods
  reasons:
  - cause: the kubelet's directory is elsewhere on {node}, by --root-dir or a symlink, and the
      plugin's pod does not mount that path
    favouredBy: [other-root]
    shows: a path that the plugin does not mount
    advice: Set the driver's kubelet directory to that real path, with Bidirectional propagation.
  - cause: the path is the driver's own, and is read-only on the node or in its container
    shows: the path that the plugin mounts
    advice: Give the driver a writable directory for it.

- kind: audience-refused
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/noderestriction/admission.go
  matches:
  - 'audience "[^"]*" not found in pod spec volume'
  means: the API server gives a kubelet tokens only for audiences that the pod's volumes or their
    CSIDriver name, and it does not find this one
  check: kubectl get csidriver {driver} -o yaml
  confirms: its tokenRequests lack the audience, or the volume is an in-tree one
  advice: Add the audience to tokenRequests, or allow the nodes
    request-serviceaccounts-token-audience for it.

- kind: no-fs-group-policy
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - 'expected valid fsGroupPolicy, received nil value or empty string'
  means: the kubelet reads the CSIDriver's fsGroupPolicy, and the API server does not fill that in,
    as it is older than the kubelet or has the CSIVolumeFSGroupPolicy feature off
  check: kubectl get --raw /version; kubectl get nodes
  confirms: the kubelet of {node} is newer than the server, or only it has that feature on
  advice: Bring the kubelet back to the control plane's release, or upgrade the control plane first.
