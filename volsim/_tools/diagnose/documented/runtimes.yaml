# containerd, CRI-O, Docker and runc. catalogue.py describes the fields.

- kind: root-not-shared
  source: https://github.com/containerd/containerd/blob/301026e58c61/internal/cri/opts/spec_linux_opts.go
  matches:
  - 'is mounted on "?(?P<path>[^" ]+)"? but it is not a shared (or slave )?mount'
  means: '{path} on {node} has private propagation, and the runtime refuses a Bidirectional or
    HostToContainer mount from it'
  checkOnNode: findmnt -o TARGET,PROPAGATION {path}
  confirms: it says private
  advice: Run mount --make-rshared on it, and make that last across boots. If Docker's unit has
    MountFlags=slave, remove that.
  leadsTo: [driver-not-registered, driver-socket-dead]

- kind: file-and-directory
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - 'mount(ing)? .*to rootfs.*not a directory'
  - 'trying to mount a directory onto a file'
  means: a directory is mounted on a file of the image, or a file on a directory
  check: kubectl get pod {pod} -n {namespace} -o yaml
  reasons:
  - cause: the subPath names no key or file of the volume, so the kubelet made a directory of
      that name
    when: ['!whole-volume', '!host-source']
    favouredBy: [subpath]
    shows: a subPath that the volume lacks
    advice: Make the subPath match the key or file exactly.
  - cause: the file is mounted inside a ConfigMap's or Secret's mount, where the kubelet makes
      each mount point as a directory
    when: [subpath, '!whole-volume', '!host-source']
    shows: such a volume mounted at a folder above the file
    advice: Join the two in one projected volume, or mount each file by a subPath.
  - cause: the whole volume is mounted at a file's path, without a subPath
    when: ['!host-source']
    favouredBy: [whole-volume]
    shows: no subPath
    advice: Add a subPath, or mount the volume at the file's directory.
  - cause: the hostPath is a directory on the node, as when the file was missing and the runtime
      created one
    when: ['!whole-volume']
    favouredBy: [host-source]
    shows: a hostPath without a type
    advice: Create the file on the node, and use the type File.

- kind: unlinked-source
  simulate: [object, stale]
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - 'mounting .*volume-subpaths.*no such file or directory'
  - 'volume-subpaths.*mount\(2\) system call failed: No such file or directory'
  means: the subPath is bound to a file that has been deleted, as when its ConfigMap or Secret changed
  checkOnNode: grep -F //deleted /proc/self/mountinfo; kubelet --version
  reasons:
  - cause: it changed while the container was being started, after the kubelet had bound the subPath
    shows: 1.19 or later, where the next start binds it anew
    advice: Let the container restart, or make the pod again if it may not. To avoid it, mount the
      whole volume, or give each version of the object a name of its own.
  - cause: it changed and the container then restarted, and a kubelet before 1.19 keeps the old bind
    shows: the subPath, and an older kubelet
    advice: Delete the pod. Mount the whole volume in place of a subPath, or upgrade.

- kind: mount-point-read-only
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - '(mounting|mountpoint).*(rootfs|mkdirat|openat).*read-only file system'
  means: the mount point lies inside another volume that is read-only, such as a Secret or ConfigMap,
    so the runtime cannot create it
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: one mountPath is below another; /var/run is /run, and the service account's token
    is below it
  advice: Move one of the mounts, or join them in a projected volume.

- kind: host-read-only
  source: https://github.com/containerd/containerd/blob/301026e58c61/internal/cri/opts/spec_linux_opts.go
  matches:
  - '(failed to mkdir|error while creating mount source path|SetUp failed(?!.*rpc error).*(mkdir|: open)) .*read-only
    file system'
  means: the hostPath does not exist, and cannot be created because that part of the node's filesystem
    is read-only, as on Container-Optimized OS, Talos or with a snap
  check: kubectl get node {node} -o wide
  confirms: it runs such a system
  advice: Use a path that is writable on the node, such as one under /var, or a persistent volume.

- kind: relabel-fails
  source: https://github.com/containerd/containerd/blob/301026e58c61/internal/cri/opts/spec_linux_opts.go
  matches:
  - '(relabel|lsetxattr).*(operation not supported|permission denied|read-only file system)'
  means: the runtime relabels the volume for SELinux, and its filesystem refuses that
  checkOnNode: getenforce
  confirms: it is Enforcing
  advice: Mount the volume with a context= option, so that it needs no relabelling.

- kind: relabel-slow
  level: general
  source: https://github.com/cri-o/cri-o/blob/f334f80c331f/server/utils.go
  matches:
  - 'Kubelet may be retrying requests that are timing out in CRI-O.*volume configuration'
  means: the runtime relabels every file of the volume for SELinux, and on a large volume that
    outlasts the kubelet's timeout
  checkOnNode: df -i | grep -F {volume}
  confirms: it has very many inodes in use
  advice: Mount with an SELinux context in place of relabelling, or have CRI-O skip a volume that
    is labelled already.

- kind: selinux-denies
  source: https://github.com/longhorn/website/blob/0f622500d3b8/content/kb/selinux-and-longhorn.md
  matches:
  - 'avc: +denied .*comm="(?P<name>[^"]+)"(?!.*permissive=1)'
  means: SELinux on {node} denies {name} the access
  checkOnNode: ausearch -m AVC -ts recent
  confirms: it lists the denial
  advice: Label the files container_file_t, or add a policy module that allows the access.

- kind: missing-bind-source
  source: https://github.com/moby/moby/blob/46cf8cecc857/volume/mounts/validate.go
  matches:
  - 'bind source path does not exist: (?P<path>(?!\S*/pods/)\S+)'
  - 'statfs (?P<path>(?!\S*/pods/)/\S+): no such file or directory'
  - 'to rootfs at "[^"]*": (l?stat|open) (?P<path>(?!\S*/(pods|rootfs|merged)\b)/\S+): no such file or directory'
  means: the hostPath {path} does not exist on {node}, and this runtime does not create it
  checkOnNode: ls -ld {path}
  confirms: it is absent
  advice: Create it, or give the hostPath the type DirectoryOrCreate.

- kind: mount-inside-proc
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - 'cannot be mounted because it is (located )?inside "?/proc'
  means: the runtime allows no volume inside /proc
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: a mountPath lies under /proc
  advice: Mount it elsewhere, such as under /host/proc.

- kind: bad-mount-path
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - 'invalid volume specification|invalid mount (path|config)(?!.*does not exist)|mount destination \S+ not absolute'
  - 'is on the top of rootfs'
  - 'Duplicate mount point'
  - 'mountPath: Invalid value: .{0,200}must (be unique|not contain)'
  means: 'a mountPath or hostPath is one that the runtime cannot use: it is relative, is /, has a
    colon, or is given twice'
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has such a path
  advice: Give each mount its own absolute path.

- kind: no-idmapped-mounts
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/mount_linux.go
  matches:
  - 'failed to set MOUNT_ATTR_IDMAP'
  means: 'the pod has hostUsers: false, and the volume''s filesystem, as NFS, or the node''s
    kernel has no idmapped mounts'
  checkOnNode: uname -r; findmnt -l | grep -F {volume}
  confirms: the kernel is older than 6.3, or the filesystem is such a one
  advice: 'Use another volume or a newer kernel, or drop hostUsers: false.'

- kind: container-creation-hangs
  level: vague
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'failed to reserve container name'
  means: an earlier attempt to create the container timed out, and the runtime is still at it
  checkOnNode: ps -eo stat,etime,args | grep "^D"; iostat -x 1 2
  gather: what the runtime waits for

- kind: script-not-executable
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/configmap/configmap.go
  matches:
  - 'exec:? "?(?P<path>/[^\s":]+)"?: permission denied'
  - '\b(ba)?sh: (line \d+: |\d+: )?(?P<path>/[^\s:]+): Permission denied\W*$'
  when: [config-path]
  means: '{path} is a file of a ConfigMap or Secret, which has the mode 0644 and so cannot be run'
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: the volume has no defaultMode with an execute bit
  advice: 'Set defaultMode: 0755 on the volume, or run the file through its interpreter.'

- kind: command-hidden
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
  matches:
  - 'exec:? "?(?P<path>/[^\s":]+)"?: (stat \S+ )?no such file or directory'
  when: [in-volume]
  means: the container's command {path} lies below a mountPath, and the volume hides the image's
    files there
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: a volume is mounted over its directory
  advice: Mount the volume elsewhere, or mount single files with subPath.

- kind: runtime-denied-source
  level: general
  source: https://github.com/opencontainers/runc/blob/76d9cf5da568/libcontainer/rootfs_linux.go
  matches:
  - '(error )?mounting .{0,600}to rootfs.*permission denied'
  - '(failed to (stat|mkdir|resolve symlink)|error while creating mount source path) .*(permission denied|operation not permitted)'
  - 'chdir to cwd .*permission denied'
  when: [stage-container]
  means: the runtime may not enter or create a path in the volume
  checkOnNode: findmnt -l | grep -F {volume}
  reasons:
  - cause: the volume is on a share that maps root to a user without access, or on a FUSE mount
      without allow_other
    favouredBy: [nfs, fuse]
    shows: an NFS or FUSE mount
    advice: Open the directory to others, export it with no_root_squash, or mount with
      allow_other.
  - cause: the directory's mode, or SELinux or AppArmor on the node, refuses the runtime
    shows: a local filesystem
    advice: Correct the directory's mode or label.

- kind: no-token-mounted
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/serviceaccount/admission.go
  matches:
  - 'secrets/kubernetes\.io/serviceaccount/(token|ca\.crt|namespace)\W{1,3}no such file or directory'
  when: [stage-app]
  means: the pod has no service account volume, as automountServiceAccountToken is false on it or
    on its service account, or the ServiceAccount admission plugin is off
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has no kube-api-access volume
  advice: 'Set automountServiceAccountToken: true on the pod.'

- kind: bind-source-broken
  level: general
  source: https://github.com/containerd/containerd/blob/301026e58c61/internal/cri/opts/spec_linux_opts.go
  matches:
  - 'error while creating mount source path .*mkdir (?P<path>(?!\S*volume-subpaths)/\S+): file exists'
  - 'failed to mkdir .*mkdir (?P<path>(?!\S*volume-subpaths)/\S+): file exists'
  means: the runtime cannot stat {path}, and cannot create it either, as something broken is there
  checkOnNode: timeout 5 stat -L {path}
  reasons:
  - cause: it is a mount whose FUSE daemon has died, or whose server no longer knows it
    shows: not connected, stale file handle or host is down
    advice: Stop the pods that use it, unmount it, and mount it afresh.
  - cause: it is a dangling symlink
    shows: no such file or directory
    advice: Correct the link, or the hostPath.
