# The controller manager, the scheduler and the CSI sidecars. catalogue.py describes the fields.

- kind: unbound-claim
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/binder.go
  matches:
  - 'pod has unbound (immediate )?PersistentVolumeClaims'
  - 'PersistentVolumeClaim is not bound'
  - 'PVC \S+ has non-bound phase'
  - 'PVC is not bound'
  means: a claim of the pod is not bound
  check: kubectl describe pvc -n {namespace}
  gather: the claim's own events, which say why
  causeIf: [classless]
  reasons:
  - cause: the claim names no StorageClass, the cluster has no default one, and no PersistentVolume
      fits
    shows: no persistent volumes available for this claim
    advice: Name a class, mark one as the default, or create a PV that fits.
  - cause: the default class's provisioner is not installed or not running, or it fails
    shows: ExternalProvisioning, or ProvisioningFailed
    advice: Install the provisioner, or read its error.
  simulateToo: [manifests]

- kind: awaits-pod
  level: follows
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'waiting for first consumer to be created before binding'
  - 'waiting for pods? \S+ to be scheduled'
  - 'waiting for ephemeral volume controller to create'
  means: its class binds it only once the scheduler has picked a node for a pod

- kind: binding-timed-out
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/binder.go
  matches:
  - '(binding volumes|VolumeBinding).*(timed out waiting for the condition|context deadline exceeded)'
  - 'provisioning failed for PVC'
  means: the scheduler picked a node, and no volume was provisioned for the claim in time
  check: kubectl describe pvc -n {namespace}
  gather: the claim's own events, which have the provisioner's error
  causeIf: [migrated]
  reasons:
  - cause: the in-tree class is served by {driver} through CSI migration, and that driver is not
      installed
    favouredBy: [migrated]
    shows: only ExternalProvisioning
    advice: Install {driver}, with the cloud permissions that it needs.
  - cause: the provisioner fails, as for lack of cloud permissions
    shows: ProvisioningFailed
    advice: Diagnose that event.
  leadsTo: [no-consumer]
  simulateToo: [manifests]

- kind: no-provisioner
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'waiting for a volume to be created,? either by (the )?external provisioner ["''](?P<driver>[^"'']+)["'']'
  when: ['!provisioner-active']
  means: no provisioner for {driver} has taken the claim up
  check: kubectl get pods -A | grep -i -e csi -e provisioner
  reasons:
  - cause: the in-tree class is served by {driver} through CSI migration, and that driver is not
      installed
    when: [migrated]
    favouredBy: [migrated]
    shows: no controller of the driver
    advice: Install {driver}, with the cloud permissions that it needs.
  - cause: the provisioner is not installed or not running, or goes by another name than the class
      gives
    when: ['!migrated']
    shows: no such pod, or one that is not ready
    advice: Install or start it, and make the class's provisioner match its name.
  - cause: the provisioner runs but cannot work, for lack of RBAC rights, its leader lease or
      the API server
    shows: its pod is Running
    advice: Read its log.
  leadsTo: [no-consumer]

- kind: provisioner-at-work
  level: follows
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'waiting for a volume to be created,? either by'
  when: [provisioner-active]
  means: the provisioner has the claim, and its own event or log says how that goes

- kind: no-class-no-volume
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'no persistent volumes available for this claim and no storage class is set'
  means: '{claim} has no StorageClass, as its storageClassName is "" or the cluster had no default one,
    and no existing PersistentVolume
    fits it'
  check: kubectl get storageclasses,pv
  confirms: no class is marked (default), and no Available PV has its size and access modes
  advice: Name a class in the claim or mark one as the default, installing a provisioner if there
    is none; or create a PV that fits.

- kind: missing-storageclass
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'storageclass(es)?(\.storage\.k8s\.io)? "(?P<name>[^"]+)" not found'
  lacks: StorageClass
  means: the StorageClass "{name}" does not exist, and no existing PersistentVolume of that class
    fits the claim
  check: kubectl get storageclasses,pv
  confirms: neither the class nor an Available PV of it is listed
  advice: Create the class or a PV that fits, or make the claim again with a class that exists.

- kind: missing-persistentvolumeclaim
  simulate: [object]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/volume_binding.go
  matches:
  - 'persistentvolumeclaims? "(?P<name>[^"]+)" not found'
  lacks: PersistentVolumeClaim
  means: 'there is no claim "{name}" in the pod''s namespace: it does not exist'
  check: kubectl get pvc -A --field-selector metadata.name={name}
  confirms: it is absent, or in another namespace
  advice: Create the claim in the pod's namespace. For a StatefulSet, delete the pod, and both
    are made again.

- kind: claim-lost
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'Bound claim has lost its PersistentVolume'
  - 'bound to non-existent pv'
  - 'Two claims are bound to the same volume'
  - 'bound to non-existent persistentvolume'
  means: the claim's PersistentVolume has been deleted or bound to another claim
  check: kubectl get pvc,pv -n {namespace}
  confirms: the claim is Lost
  advice: Create the PV again for the same storage, with a claimRef to the claim; or make a new
    claim.

- kind: volume-taken
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'volume "(?P<volume>[^"]+)" already bound to a different claim'
  means: the claimRef of {volume} names another claim, or an earlier claim of the same name
  check: kubectl get pv {volume}
  confirms: it is Released, or Bound to another claim
  advice: If it is Released, remove spec.claimRef from the PV. A PV serves one claim, so otherwise
    create a second PV.

- kind: volume-mismatch
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'Cannot bind to requested volume "(?P<volume>[^"]+)": (?P<name>.+)'
  means: 'the claim names {volume}, which does not fit it: {name}'
  check: kubectl get pv {volume} -o wide
  confirms: its class, size, access modes or volumeMode differ from the claim's
  advice: Make them agree. A claim without storageClassName gets the default class, so set it
    to "" for a PV that has none.

- kind: no-local-volume
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/binder.go
  matches:
  - 'didn''t find available persistent volumes to bind'
  - 'no volume plugin matched name: kubernetes.io/no-provisioner'
  means: the claim's class provisions nothing here, and no Available PersistentVolume fits the
    claim on a node that the pod may use
  check: kubectl get pv -o wide
  reasons:
  - cause: no PV of that class has been created with enough capacity and the claim's access modes,
      or all are Bound or Released
    shows: none is Available
    advice: Create a PV for each claim, or clear the claimRef of a Released one.
  - cause: the PV's nodeAffinity, or the class's allowedTopologies, names no node that the pod
      may run on
    shows: one is Available
    advice: Correct the node affinity, or the pod's selector and tolerations.
  simulateToo: [manifests]

- kind: volume-affinity
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/binder.go
  matches:
  - 'volume node affinity conflict'
  - 'didn''t match PersistentVolume''s node affinity'
  - 'no available volume zone'
  - 'NoVolumeZoneConflict'
  means: a bound volume is tied to a zone or node by its node affinity, and no node there can
    take the pod
  check: kubectl get pv {volume} -o jsonpath='{{.spec.nodeAffinity}}'; kubectl get nodes --show-labels
  reasons:
  - cause: the PV's nodeAffinity has a name or label that none of the pod's nodes has
    when: [static]
    shows: no node has those labels
    advice: Make the PV again with the node's real label, and the reclaim policy Retain.
  - cause: the nodes in the volume's zone, or its one node, are gone, full, cordoned or tainted
    when: ['!immediate']
    favouredBy: [nodes-refuse]
    shows: no usable node has those labels
    advice: Bring a node up there, or restore the data to a new volume elsewhere.
  - cause: the class binds Immediately, so the volume was made in a zone without regard to the pod
      or its other volumes
    when: ['!late-binding', '!static']
    shows: the zone is not one that the pod can use
    advice: 'Copy the data to a new claim, of a class with volumeBindingMode:
      WaitForFirstConsumer.'
  - cause: the nodes in the volume's zone are gone, full, cordoned or tainted
    when: [immediate]
    favouredBy: [nodes-refuse]
    shows: no usable node has those labels
    advice: Bring a node up there.
  - cause: the driver's node plugin does not tolerate the taint of the pod's nodes, so they lack
      the topology label that the volume demands
    when: [tolerations, driver-topology]
    shows: the nodes that the pod may use lack the driver's label
    advice: Add the pod's tolerations to the driver's DaemonSet.

- kind: attach-limit
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/nodevolumelimits/csi.go
  matches:
  - 'exceed max volume count'
  - 'VolumeAttachmentLimitExceeded'
  - 'reached its volume attachment limit'
  means: each node that the pod could use has as many volumes attached as its driver's limit allows
  check: kubectl get csinodes -o yaml | grep -B3 count:; kubectl get volumeattachments
  confirms: the attachments on those nodes reach the count
  advice: Add nodes or use a type with a higher attach limit, and remove attachments that are
    stale.

- kind: no-capacity
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumebinding/binder.go
  matches:
  - 'did not have enough free storage'
  means: no node has a CSIStorageCapacity object that reports room for the claim
  check: kubectl get csistoragecapacities -A -o yaml
  confirms: the capacity is below the request, or none is published
  advice: Free or add storage, or ask for less. If none is published, enable capacity tracking
    in the provisioner or unset storageCapacity in the CSIDriver.

- kind: single-pod-volume
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'ReadWriteOncePod access mode'
  means: the claim is ReadWriteOncePod, and another pod has it
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: Used By lists another pod
  advice: End the other pod first. For a Deployment, use the Recreate strategy.

- kind: attached-elsewhere
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/attachdetach/reconciler/reconciler.go
  matches:
  - 'Multi-Attach error.*Volume is already used by (pod\(s\) (?P<other>[\w.-]+)|\d+ pod)'
  - 'Waiting for detach.*Volume is already used by (pod\(s\) (?P<other>[\w.-]+)|\d+ pod)'
  means: '{volume} can be attached to one node only, and a pod on another node still has it'
  check: kubectl get pods -n {namespace} -o wide; kubectl get nodes
  reasons:
  - cause: the volume is ReadWriteOnce, and two pods on different nodes want it, as in a rolling
      update or with several replicas
    when: ['!other-terminating', '!node-down', '!replacement']
    shows: the other pod is Running
    advice: Use the Recreate strategy, keep the pods on one node, or use a ReadWriteMany volume.
  - cause: the old pod's node is down or unreachable, so the pod stays Terminating and the disk
      is never detached
    when: ['!nodes-ready']
    favouredBy: [other-terminating, node-down]
    shows: the other pod is Terminating, and its node NotReady
    advice: Only once that node is surely off, taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute,
      or force-delete the old pod.
  - cause: the old pod is slow to stop, or its node cannot unmount the volume
    when: ['!node-down']
    shows: the other pod is Terminating on a Ready node
    advice: Diagnose the old pod.

- kind: attachment-lingers
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/attachdetach/reconciler/reconciler.go
  matches:
  - 'Volume is already exclusively attached to one node'
  - 'Multi-Attach error(?!.*already used by)'
  means: '{volume} is still attached to the node that had it before'
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the unmount or the detach on the old node is failing or has not ended, so its
      VolumeAttachment stays
    when: ['!node-down']
    shows: an attachment to a Ready node, perhaps with a detach error
    advice: Wait a few minutes. If it stays, read that attachment's error and the old node's
      kubelet log.
  - cause: the old node was shut down, lost or deleted before it had unmounted the volume, so
      the controller waits 6 minutes after the old pod's deletion, or for ever while that pod
      stays Terminating
    when: ['!nodes-ready']
    favouredBy: [other-terminating, node-down]
    shows: its node is NotReady or gone
    advice: Only once that node is surely off, taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute,
      or force-delete the old pod.
  - cause: another pod still has the claim on another node, or had it until just now
    when: ['!node-down', '!other-terminating']
    favouredBy: [shared-claim, sibling-running]
    shows: a pod on a Ready node, or an attachment that soon goes
    advice: Keep its users on one node, or let the old pod go first.
  - cause: the old node was removed from the cluster before it had unmounted the volume
    when: [nodes-ready]
    shows: a node that is no longer listed
    advice: Wait 6 minutes, after which the controller forces the detach.

- kind: attach-timed-out
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_attacher.go
  matches:
  - 'timed out waiting for external-attacher of (?P<driver>\S+) CSI driver'
  - 'attach(ment|detachment) timeout for volume'
  means: no attacher marked the VolumeAttachment as attached, or gave an error, in time
  check: kubectl get csidriver {driver}; kubectl get pods -A | grep -i csi
  gather: the driver's controller pod, whose attacher's log says why
  causeIf: [network|fuse|secrets-store|migrated]
  reasons:
  - cause: 'the driver has no attach step, but it is not installed or its CSIDriver object with
      attachRequired: false is missing'
    when: [network|fuse|secrets-store]
    shows: no CSIDriver
    advice: Install the driver with its CSIDriver object, and replace the pod.
  - cause: the driver's controller, with its external-attacher, is not installed or not running
    favouredBy: [migrated]
    shows: no controller pod that is ready
    advice: Install or start the driver's controller.
  - cause: the attacher runs, and may not update VolumeAttachments, as when its RBAC rules are
      those of an older release
    shows: the controller is Running, and its attacher logs "forbidden"
    advice: Apply the RBAC manifests of the attacher's version.
  - cause: the back end is slow to attach, or the controller cannot reach it
    shows: the controller is Running, and logs timeouts
    advice: Read the logs of the attacher and the driver.
  leadsTo: [not-listed-as-attached]

- kind: node-down
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/util/node/controller_utils.go
  matches:
  - '^Node is not ready\W*$'
  means: '{node} has stopped reporting: it is powered off, cut off, or its kubelet is down, so
    nothing there is stopped or unmounted'
  check: kubectl get node {node}
  confirms: it is still NotReady
  advice: Bring the node back. Only if it is surely powered off, taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute;
    on a live node that risks the data.

- kind: forced-detach
  level: general
  simulate: [all]
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/attachdetach/reconciler/reconciler.go
  matches:
  - 'maxWaitForUnmountDuration.*force detaching'
  means: the controller forced the detach, as the node had not unmounted the volume within 6 minutes
  check: kubectl get nodes
  confirms: the node is NotReady, or its kubelet's log has a failing unmount
  advice: Find why the node did not unmount it. If the node is alive, its filesystem has lost
    its disk.

- kind: volume-deleted
  source: https://github.com/kubernetes-csi/external-attacher/blob/e61060241a7b/pkg/controller/csi_handler.go
  matches:
  - 'PersistentVolume "(?P<volume>[^"]+)" is marked for deletion'
  means: the PV {volume} has been deleted and only its finalizer keeps it; the attacher refuses
    to attach such a one
  check: kubectl get pv {volume}
  confirms: it is Terminating
  advice: Set its reclaim policy to Retain, let it go, and create the PV and the claim again for
    the same disk.

- kind: no-topology
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/topology.go
  matches:
  - 'no topology key found (on CSINode|for node)'
  - 'no available topology found'
  - 'topologyKeys .{0,200} were not found on any nodes'
  - 'CSINode for selected node \S+ not found|error getting CSINode for selected node'
  means: the driver's node plugin has not registered on the chosen node, so its CSINode has no
    topology for the provisioner
  check: kubectl get csinodes -o yaml
  confirms: the node has no entry for the driver, or one without topologyKeys
  advice: 'Get the node plugin running on that node: check its tolerations, its log and its kubelet
    directory.'

- kind: topology-not-allowed
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/topology.go
  matches:
  - 'topology .* (is not in requisite|not in allowed topologies)'
  means: the chosen node's topology is not among the class's allowedTopologies, or those use another
    key than the driver
  check: kubectl get storageclasses -o yaml
  confirms: allowedTopologies misses the node's labels
  advice: Correct allowedTopologies, or keep the pod to those zones.

- kind: claim-has-selector
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'claim(\.Spec\.| )Selector is not supported'
  means: the claim has a selector that no PersistentVolume matches, and a claim with a selector
    is never provisioned
  check: kubectl get pv --show-labels
  confirms: no Available PV has those labels
  advice: Remove the selector, or create a PV with those labels and the claim's class.

- kind: source-not-ready
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'error getting handle for DataSource'
  - 'snapshot \S+ is not (Ready|bound)'
  - 'requested volume size \d+ is less than the size'
  - 'InvalidSnapshot\.NotFound'
  - 'claim in dataSource not bound or invalid'
  - 'PVC DataSource \S+ (must have a status of Bound|is currently being deleted)'
  - 'snapshot ''?\S+ is not ready to use'
  - 'source volume (\S+ )?(is |does )?not (found|exist)'
  means: 'the claim''s data source cannot be used: the snapshot or claim is missing, not ready,
    of another driver, or larger than the request'
  check: kubectl get volumesnapshots,pvc -n {namespace}
  confirms: the source is absent, not ready to use, or larger
  advice: Mend the source, checking that the snapshot controller runs, and request at least its
    size.

- kind: self-link
  source: https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner/blob/59a3ca2cd10f/CHANGELOG.md
  matches:
  - 'selfLink was empty, can''t make reference'
  means: the provisioner is built on an old library that needs selfLink, which the API server
    no longer sets from Kubernetes 1.20
  check: kubectl get deployments -A -o wide | grep -i provisioner
  confirms: its image is an old one
  advice: Upgrade the provisioner, such as to nfs-subdir-external-provisioner 4.0 or later.

- kind: rbac-forbidden
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/endpoints/handlers/responsewriters/errors.go
  matches:
  - 'is forbidden: User "system:serviceaccount:(?P<name>[^"]+)" cannot'
  means: the service account {name} lacks the RBAC rights for that request
  check: kubectl get clusterrolebindings,rolebindings -A -o wide
  confirms: no binding gives that account, in that namespace, a role with the right
  advice: Apply the RBAC manifests of the driver's version, with the namespace that it runs in.

- kind: not-expandable
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/storage/persistentvolume/resize/admission.go
  matches:
  - 'only dynamically provisioned pvc can be resized'
  means: the claim's StorageClass does not allow expansion, or the claim was not provisioned
  check: kubectl get storageclasses
  confirms: ALLOWVOLUMEEXPANSION is false
  advice: 'Set allowVolumeExpansion: true on the class, if its driver can expand.'

- kind: no-resizer
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/expand/expand_controller.go
  matches:
  - 'waiting for an external controller to (process|expand) this PVC'
  means: 'the expansion is left to the driver''s external-resizer, and none has acted: the driver
    has none, or it is not running'
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: no Resizing event follows
  advice: Run the driver with its resizer. NFS and hostPath provisioners cannot expand, and do
    not enforce the size.

- kind: resize-awaits-pod
  level: general
  source: https://github.com/kubernetes-csi/external-resizer/blob/beef24d8e070/pkg/controller/controller.go
  matches:
  - 'Waiting for user to \(re-\)start a pod'
  means: the disk has grown, and its filesystem grows only when a pod mounts it
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: it has the condition FileSystemResizePending
  advice: Start or restart a pod that uses the claim.

- kind: quota-exceeded
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/admission/plugin/resourcequota/controller.go
  matches:
  - 'exceeded quota: .*(requests\.storage|persistentvolumeclaims)'
  means: a ResourceQuota of the namespace does not allow the claim
  check: kubectl describe resourcequota -n {namespace}
  confirms: storage or claims are at their limit
  advice: Raise the quota, or delete claims that are not needed.

- kind: attachment-being-deleted
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_attacher.go
  matches:
  - 'volume attachment is being deleted'
  - 'has deletion timestamp, will not continue to wait'
  means: an earlier VolumeAttachment of {volume} to {node} is being deleted, and its detach has not
    succeeded, so no new one can be made
  check: kubectl describe volumeattachments | grep -E 'Name:|Message:'
  reasons:
  - cause: the driver fails the detach, as for lack of credentials or a machine or disk that it cannot find
    favouredBy: [detach-fails]
    shows: a detach error
    advice: Diagnose that error.
  - cause: the driver's attacher is not running, so its finalizer stays
    shows: no error
    advice: Start the driver's controller.

- kind: nothing-deletes
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/plugins.go
  matches:
  - 'no deletable volume plugin matched'
  - 'host_path deleter only supports'
  means: the PV has the reclaim policy Delete, and no plugin or provisioner can delete such a volume
  check: kubectl get pv
  confirms: it is Failed, with the policy Delete
  advice: Use Retain for volumes that you make by hand. Only if its data is not needed, delete the
    PV and the data yourself.

- kind: attachment-missing
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_mounter.go
  matches:
  - 'WaitForAttach failed.*volumeattachments(\.storage\.k8s\.io)? "[^"]+" not found'
  - 'failed to fetch publishContext.*not found'
  means: the status of {node} lists {volume} as attached, but it has no VolumeAttachment, so nothing
    attaches it
  check: kubectl get node {node} -o jsonpath='{{.status.volumesAttached}}'; kubectl get volumeattachments
  reasons:
  - cause: the controller took a detach for failed and listed the volume again, and the detach then went through
    shows: the volume in the status only
    advice: Stop the pod until the volume has left the status, or restart kube-controller-manager.
  - cause: someone deleted the VolumeAttachment, or the driver's CSIDriver object has changed attachRequired
    shows: the same, after such a change
    advice: Stop the pod until the volume has left the status.

- kind: unlisted-for-detach
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/util/operationexecutor/operation_generator.go
  matches:
  - 'Volume not attached according to node status'
  when: [detach-fails]
  means: the controller took {volume} out of the status of {node} to detach it, that detach fails,
    and the kubelet mounts only what is listed there
  check: kubectl describe volumeattachments | grep -E 'Name:|Message:'
  confirms: the volume's attachment has a detach error
  advice: Mend what the detach error names. The volume is then attached and listed again.
  simulateToo: [detach]

- kind: cannot-provision
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/plugins.go
  matches:
  - 'no provisionable volume plugin matched'
  - 'provisioning in volume plugin "[^"]*" is disabled'
  means: the class names an in-tree provisioner that this controller manager does not have, or has
    switched off
  check: kubectl get storageclasses
  confirms: the class's provisioner begins with kubernetes.io/
  advice: Install a CSI driver or an external provisioner, and use a class of that.

- kind: no-block-provisioning
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/hostpath/host_path.go
  matches:
  - 'does not support block volume provisioning'
  - 'block (volume capability|access type|volumes?|mode) (is |are )?not supported'
  - 'does not support block volumes'
  - 'only filesystem volumes are supported'
  means: 'the claim has volumeMode: Block, and its provisioner makes only filesystems'
  check: kubectl get pvc {claim} -n {namespace} -o wide
  confirms: its VOLUMEMODE is Block
  advice: Make the claim again as a Filesystem, or with the class of a block driver.
  leadsTo: [access-mode-refused]

- kind: source-not-granted
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/util.go
  matches:
  - 'dataSource from \S+ isn.t allowed'
  means: the claim's data source is in another namespace, and no ReferenceGrant there allows this one
  check: kubectl get referencegrants -A -o yaml
  confirms: none in the source's namespace names the claim's namespace and that source
  advice: Create such a ReferenceGrant in the source's namespace.

- kind: driver-lacks-capability
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'CSI driver does not support (?P<name>[\w ]+): .* capability is not reported'
  means: the claim needs {name}, which its driver does not offer
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: its spec asks for that
  advice: Use a driver or a version that has it, or make the claim without it.

- kind: source-differs
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'must have the same volume mode for cloning'
  - 'modifies the mode of the source volume'
  - 'must be greater than or equal in size to the specified PVC data source'
  - 'clone:? volume size is not matching|is smaller than source volume size|requested size is smaller than the size of the source|is different than the source volume size|is not equal to src lun size'
  means: the claim is smaller than its data source, or has another volumeMode
  check: kubectl get pvc -n {namespace} -o wide
  confirms: the two differ so
  advice: Make the claim again with the source's volumeMode and at least its size.

- kind: no-cloud-provider
  source: https://github.com/kubernetes/kubernetes/blob/13cca8b45e08/pkg/volume/gcepd/gce_util.go
  matches:
  - 'Failed to get \w+ (GCE)?Cloud ?Provider'
  - 'Cloud provider not initialized'
  means: the class names a cloud's in-tree provisioner, and the cluster does not run with that
    cloud provider
  check: kubectl get storageclasses; kubectl get nodes -o custom-columns=ID:.spec.providerID
  confirms: the nodes have no providerID of that cloud
  advice: Use a class of this cluster's own storage, or install the cloud's CSI driver.

- kind: disk-conflict
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/volumerestrictions/volume_restrictions.go
  matches:
  - 'had no available disk'
  means: another pod on each such node has the same disk as an inline volume, and not both are
    read-only
  check: kubectl get pods -A -o wide
  confirms: another pod has that disk
  advice: Stop the other pod, or mount the disk read-only in both.

- kind: ephemeral-claim-taken
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/component-helpers/storage/ephemeral/ephemeral.go
  matches:
  - 'was not created for pod \S+ \(pod is not owner\)'
  means: a claim with the name of the pod's ephemeral volume exists, and does not belong to this
    pod
  check: kubectl get pvc -n {namespace} -o yaml
  confirms: that claim has another owner, or none
  advice: Rename the pod or the volume, or delete that claim if it is left over.

- kind: no-recycler
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'No recycler plugin found'
  means: the PV has the reclaim policy Recycle, which only NFS and hostPath volumes support
  check: kubectl get pv
  confirms: it is Failed, with the policy Recycle
  advice: Set the policy to Retain or Delete, and remove the PV's claimRef to use it again.

- kind: missing-persistentvolume
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/volumemanager/populator/desired_state_of_world_populator.go
  matches:
  - 'failed to fetch PV (?P<volume>\S+) from API server.*not found'
  - '\bpersistentvolumes? "(?P<volume>[^"]+)" not found\W*($|preemption)'
  means: the claim is bound to the PersistentVolume {volume}, which does not exist
  check: kubectl get pv {volume}
  confirms: it is not found
  advice: Create the PV again for the same storage, with a claimRef to the claim.

- kind: secret-unreadable
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/volume/csi/csi_util.go
  matches:
  - '(failed to|couldn.t|cannot|error) (get|find|getting) (the )?(admin |user )?secret\b'
  when: [stage-provision|stage-attach|stage-mount, '!secrets-store']
  means: 'the Secret that the class or the PV names cannot be read: it does not exist in that
    namespace, or may not be read'
  check: kubectl get secrets -A
  confirms: the Secret that the message names is not listed
  advice: Create it, or correct its name and namespace in the class or the PV.

- kind: topology-labels-differ
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/topology.go
  matches:
  - 'topology labels from selected node .* does not match topology keys'
  means: the chosen node lacks a topology label that its CSINode lists for the driver, as when the
    label was removed or the Node was made again
  check: kubectl get nodes --show-labels
  confirms: the node lacks the driver's key
  advice: Restart the driver's pod on that node, which sets the labels again.

- kind: no-consumer
  level: vague
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  matches:
  - 'waiting for first consumer to be created before binding'
  when: ['!consumer-placed']
  means: 'the claim''s class has volumeBindingMode: WaitForFirstConsumer, so it stays Pending
    until the scheduler places a pod that uses it'
  check: kubectl describe pvc {claim} -n {namespace}
  gather: the pod under Used By, whose own events say why it is not scheduled
  causeIf: ['!pod-known']
  reasons:
  - cause: no pod uses the claim yet, which is no fault
    shows: Used By is empty
    advice: Create the pod.
  - cause: its pod cannot be scheduled, or sets nodeName and so bypasses the scheduler
    shows: Used By lists a pod
    advice: Read that pod's events, and use a nodeSelector in place of nodeName.

- kind: no-populator
  level: vague
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'Assuming an external populator will provision the volume'
  - 'does not match any registered VolumePopulator'
  means: the claim's dataSourceRef is left to a volume populator, which is not installed or has
    not finished
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: its dataSourceRef names a custom resource
  advice: Install that kind's populator, or read its log.
  leadsTo: [no-provisioner, unbound-claim, provisioner-at-work]

- kind: selected-node-gone
  source: https://github.com/kubernetes-sigs/sig-storage-lib-external-provisioner/blob/7b865eb94e23/controller/controller.go
  matches:
  - 'failed to get target node.*not found'
  means: the node that the scheduler chose for the claim has been deleted, and the claim's
    selected-node annotation still names it
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: volume.kubernetes.io/selected-node names a node that is gone
  advice: Remove the annotation, so that the scheduler chooses again.
  leadsTo: [storage-lacks-node]

- kind: helper-account-missing
  source: https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/serviceaccount/admission.go
  matches:
  - 'error looking up service account (?P<name>\S+):.*not found'
  when: [stage-provision]
  means: the provisioner starts a helper pod under the service account {name}, which does not
    exist
  check: kubectl get serviceaccounts -n DRIVER_NAMESPACE
  confirms: it is not listed
  advice: Create it, or give the provisioner the name of its own.

- kind: delete-awaits-detach
  level: vague
  source: https://github.com/kubernetes-csi/external-provisioner/blob/0688604faa43/pkg/controller/controller.go
  matches:
  - 'persistentvolume (?P<volume>\S+) is still attached to node (?P<node>[\w.-]+)'
  means: the provisioner does not delete {volume} while it has a VolumeAttachment to {node}
  check: kubectl describe volumeattachments | grep -E 'Name:|Message:'
  reasons:
  - cause: the detach fails or has no attacher, or the node has not unmounted the volume, so the
      VolumeAttachment stays
    favouredBy: [detach-fails]
    shows: the attachment, perhaps with a detach error
    advice: Diagnose that error, or the node's unmount.
  - cause: the delete came just before the detach, and its retry succeeds
    shows: no such attachment
    advice: Nothing needs doing.
  leadsTo: [delete-in-use]

- kind: api-not-served
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apimachinery/pkg/api/errors/errors.go
  matches:
  - '(list|watch) \*?(?P<name>v1(alpha|beta)\d\.(VolumeAttachment|CSINode|CSIDriver|CSIStorageCapacity|StorageClass|VolumeAttributesClass)).*could not find the requested resource'
  - 'no matches for kind "(?P<name>CSIDriver|CSINode|CSIStorageCapacity|StorageClass|VolumeAttributesClass)" in version'
  means: 'the API server does not serve that version of {name}: the driver''s sidecars or
    manifests are for another release of Kubernetes, or its feature is off'
  check: kubectl get --raw /apis/storage.k8s.io
  confirms: that version is not listed
  advice: Install a release of the driver and its sidecars that supports your cluster.

- kind: no-snapshot-api
  level: vague
  source: https://github.com/kubernetes-csi/external-snapshotter/blob/afb2f0d85e00/README.md
  matches:
  - '(list|watch) \*?v1\w*\.VolumeSnapshot\w*.*could not find the requested resource'
  - 'no matches for kind "VolumeSnapshot\w*"'
  means: the VolumeSnapshot CRDs are not installed, or not in that version; Kubernetes does not
    come with them
  check: kubectl get crds | grep -F snapshot.storage.k8s.io
  confirms: it lists none, or they serve another version
  advice: Install the CRDs and the snapshot controller of the release that the driver uses.

- kind: no-snapshot-class
  source: https://github.com/kubernetes-csi/external-snapshotter/blob/afb2f0d85e00/pkg/common-controller/snapshot_controller.go
  matches:
  - 'cannot find default snapshot class'
  - '\d+ default snapshot classes were found'
  - 'volumesnapshotclass\S* "[^"]*" not found'
  means: the snapshot names no VolumeSnapshotClass that exists, and its driver does not have
    exactly one default
  check: kubectl get volumesnapshotclasses -o yaml
  confirms: the class is absent, or none or several are the default
  advice: Create a class for the claim's driver, and name it or make it the one default.

- kind: snapshot-needs-csi
  source: https://github.com/kubernetes-csi/external-snapshotter/blob/afb2f0d85e00/pkg/common-controller/snapshot_controller.go
  matches:
  - 'cannot find CSI PersistentVolumeSource for volume'
  - 'snapshotting non-CSI volumes is not supported'
  means: the claim's PV is no CSI volume, and only those can have snapshots
  check: kubectl get pv {volume} -o yaml
  confirms: it has an in-tree source
  advice: Copy the data to a claim of a CSI driver's class.

- kind: provisioner-cannot-write
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/mkdir.2
  matches:
  - '\b(mkdir|unlinkat|rename|chmod) (?P<path>/\S+).{0,200}: (permission denied|read-only file system)'
  when: [stage-provision, '!nfs']
  means: 'the provisioner may not change {path}, where it keeps its volumes: that directory is
    read-only or belongs to another user, or its export squashes root'
  check: kubectl exec -n DRIVER_NAMESPACE PROVISIONER_POD -- sh -c "id; cat /proc/mounts"
  confirms: the directory is mounted ro, or is not writable for that user
  advice: Make that directory writable for the provisioner, or give it another.
