# Disks and shares of any cloud, and those of Google. catalogue.py describes the fields.

- kind: disk-in-use
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-cloud-provider/compute/gce-compute.go
  matches:
  - 'VolumeInUse'
  - 'is already attached to an instance'
  - 'RESOURCE_IN_USE_BY_ANOTHER_RESOURCE'
  - 'is already being used by'
  - 'cannot be attached.{0,40}already (attached|being used)'
  - 'already attached to (node|a different|another|VM)'
  - 'is attached to a different instance'
  - 'status must be available'
  - 'The resource ''?\w*''? is in use'
  - 'currently attached to'
  - 'Failed to lock the file'
  - '(attached|published) (to|on|at) (a )?(different|another|other) (node|host|server|instance|droplet)'
  - 'is attached to the wrong droplet'
  - 'failed to publish volume: volume is attached'
  - 'Volume is attached on another node|already attached on another node'
  - 'is already published (to|on) (a )?(different )?node|two other resources already InUse'
  - 'dangling attach|already owned by VM'
  - 'still has VolumeAttachments on node'
  - 'Unable to access file .{0,200}since it is locked'
  - 'attached to (instance|server|VM) \S+ .{0,40}(not|instead of|but)\b'
  - 'volume \S+ (is )?already attached(?! to (the same|this))'
  - 'is already being used in read-write mode'
  when: ['!ceph', '!of-delete']
  means: the storage has {volume} attached already, and gives it to one machine at a time
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the disk was never detached from its old node, which is down or was removed, or whose
      attachment Kubernetes has lost track of
    favouredBy: [node-down, other-terminating]
    shows: no attachment there, or a node that is NotReady or gone
    advice: Make sure that the old machine does not use it, and detach it in the cloud.
  - cause: a pod on another node still uses it, through this PV or a second one for the same disk
    favouredBy: [shared-claim, sibling-running]
    shows: an attachment to a Ready node
    advice: 'Keep its users on one node, or use a shared filesystem. Where a disk may have many readers,
      as on GCE, each pod needs readOnly: true beside its claimName.'
  - cause: an earlier attempt has attached it to {node} itself, and the retry takes that for a
      failure
    shows: an attachment to {node} alone, where the storage has it too
    advice: Wait for the next retry. If it goes on, upgrade the driver, as CSI demands that a
      repeated attach succeed.
  simulateToo: [attach, outage]

- kind: disk-gone
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/cloud/cloud.go
  matches:
  - 'InvalidVolume\.NotFound'
  - 'code = NotFound desc = (?!.*(Authorization|Instance|server not|droplet|node|device|bucket|staging|path)).{0,300}?(volume|disk).{0,300}(not
    found|does not exist|not be found)'
  - 'The resource ''[^'']*disks/[^'']*'' was not found'
  - 'Could not find disk'
  - 'ResourceNotFound.*disks'
  - 'The object or item referred to could not be found'
  - 'File System does not exist'
  - 'volumeID \S+ not found in QueryVolume'
  - '\.vmdk was not found'
  - 'Attach failed.*: (volume|disk)( \S+)? (was )?not found'
  - '(MountDevice|SetUp) failed.*\bimage not found'
  - 'volume not present in storage backend'
  - '(Attach|MountDevice|SetUp) failed.*(?<![\w/-])(volume|disk|LUN|dataset|subvolume) ?["''\[(]?[\w./:-]*["''\])]? (does not exist|could not be found)'
  - 'No such LUN|InvalidDiskId\.NotFound|FileSystemNotFound'
  - '(zfs|lvm)volumes\S* "[^"]+" not found'
  - 'Failed to find logical volume'
  - 'error opening image.*\(2\)'
  - 'GCE persistent disk not found'
  means: 'the storage that the PV or class names does not exist: it was deleted, or its ID, region
    or project is wrong'
  check: kubectl get pv {volume} -o yaml
  confirms: the back end has nothing with that handle
  advice: Correct the handle, region or project, or restore the disk from a snapshot. Only once
    the back end confirms that it is gone, delete the claim and the PV.

- kind: disk-in-other-zone
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-disk-volume.md
  matches:
  - 'InvalidVolume\.ZoneMismatch'
  - 'not in the same (availability )?zone as'
  - 'must be in the same zone'
  - '(different|another) (availability.?)?(zone|location|region|datacenter) (than|from)'
  - '(must be|not) in the same (location|region|datacenter)'
  - 'ResourcesNotInSameZone'
  means: the disk is in another zone than {node}, and the PV has no node affinity that says so
  check: kubectl get pv {volume} -o yaml; kubectl get node {node} --show-labels
  confirms: the PV lacks the zone, or has another
  advice: 'Keep the pod to the disk''s zone. For new volumes use volumeBindingMode: WaitForFirstConsumer.'

- kind: machine-full
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/cloud/cloud.go
  matches:
  - 'AttachmentLimitExceeded'
  - 'Attachment limit exceeded'
  - 'maximum number of data disks'
  - 'Exceeded limit ''maximum_persistent_disks'''
  - 'there are no (more )?(device )?names available'
  - 'all LUNs are used'
  - 'expected device to be attached but was attaching'
  - 'stuck in attaching state'
  - 'could not find enough disk luns'
  - 'max number of attachments per server reached'
  - 'InstanceDiskLimitExceeded|no free lun found'
  - 'Max number of volumes are already attached'
  - 'Attach.*(max(imum)?( number of)?|too many) (attached |attachable )?(volumes|disks|attachments)'
  - 'cannot attach more (than \d+ )?volumes'
  - 'maximum (allowed )?number of disk devices'
  - '\bno (more |free |available )+(SCSI )?(slots?|luns?|unit numbers?)\b'
  means: '{node} has no attachment slot left: the scheduler counts on a higher volume limit than
    the machine has, as network interfaces or other disks use slots too'
  check: kubectl get csinode {node} -o yaml
  confirms: its count is above what the machine can still attach
  advice: Move the pod, and lower the driver's volume attach limit or reserve slots for the others.

- kind: cloud-quota
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-cloud-provider/compute/gce-compute.go
  matches:
  - 'QUOTA_EXCEEDED'
  - 'Quota ''\w+'' exceeded'
  - 'VolumeLimitExceeded'
  - 'VolumeSizeExceedsAvailableQuota'
  - 'exceeding approved .* quota'
  - 'QuotaExceeded'
  - 'CreateVolume failed due to exceeded quota'
  - 'provision.*((?<!disk )quota( limit)? (is |has been )?(exceeded|reached)|volume limit (\(\d+\) )?has been reached)'
  - '(provision|CreateVolume|resize).*(exceed(s|ed|ing)? (\w+ ){0,3}quota(?!: )|\b(insufficient|not enough|out of) quota|resource_limit_exceeded|volumes? (size )?limit exceeded)'
  - 'MaxIOPSLimitExceeded|ShareLimitExceeded'
  - 'CreateVolume.*quota (is |has been )?(exceeded|reached)'
  - 'code = ResourceExhausted desc = volume limit (has been )?reached'
  means: the cloud account has reached its quota for such volumes
  check: kubectl get pv
  confirms: Released volumes or others use the quota up
  advice: Raise the quota, or delete disks that are not needed.

- kind: cloud-throttles
  source: https://github.com/kubernetes-sigs/azuredisk-csi-driver/blob/d983d613b6dd/pkg/azureconstants/azure_constants.go
  matches:
  - 'RequestLimitExceeded'
  - 'TooManyRequests'
  - 'rateLimitExceeded'
  - 'client throttled'
  - 'azure - cloud provider rate limited'
  - 'ThrottlingException'
  - '429\W{1,3}Too Many Requests'
  - '(status|HTTP|response) ?(code)?\W{1,3}429\b'
  - '(?<!client )rate.?limit (exceeded|reached)|rate_limit_exceeded'
  means: the cloud's API is throttling the account, so volume operations wait or fail
  check: kubectl get volumeattachments
  confirms: many are pending at once
  advice: Lower the rate of calls, from this driver and from others such as autoscalers, and wait
    for the limit to reset.

- kind: disk-type-unsupported
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-disk-volume.md
  matches:
  - 'UltraSSD_LRS can be used only when'
  - 'disk type cannot be used by \S+ machine type'
  - 'requires a VM size that supports Premium'
  - 'not supported for VM size'
  - 'features are not compatible for creating instance'
  - 'is not a compatible disk type with the machine type'
  - 'NotSupportDiskCategory'
  - '(not compatible|incompatible) with (this|the) (server|instance|machine|VM)'
  - '(instance|machine|VM|server) (type|size|family) (\S+ )?does not support'
  means: the machine type of {node} cannot take this type of disk
  check: kubectl get node {node} --show-labels
  confirms: its instance type lacks support for the class's disk type
  advice: Use nodes that support the disk type, or a class with another type.

- kind: google-not-authorized
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'googleapi: Error 403(?!.*(quota|rateLimit))'
  - 'code = PermissionDenied desc = .*(GCS|Permission '')'
  - 'storage service manager failed to setup service'
  means: the Google identity of the driver or the pod lacks an IAM permission, or Workload Identity
    is not set up for it
  check: kubectl get serviceaccounts -n {namespace} -o yaml
  confirms: the account is not bound to an identity with that role
  advice: Grant the role on the resource, and enable Workload Identity on the node pool.

- kind: missing-bucket
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'bucket doesn''t exist'
  - 'NoSuchBucket'
  - 'bucket does not exist'
  - 'Bucket or directory\S* not found|Bucket not found|specified (bucket|container) does not exist'
  - 'ContainerNotFound|blobfuse.*errno ?= ?404'
  means: the bucket that the volume names does not exist
  check: kubectl get pv {volume} -o yaml
  confirms: the name is not a bucket's
  advice: Create the bucket, or give its bare name.

- kind: gcsfuse-no-sidecar
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'failed to find the sidecar container in Pod spec'
  means: 'the gcsfuse sidecar was not injected, as the pod lacks the annotation gke-gcsfuse/volumes:
    "true"'
  check: kubectl get pod {pod} -n {namespace} -o jsonpath='{{.metadata.annotations}}'
  confirms: it is absent
  advice: Put the annotation on the pod's template, not on the workload.

- kind: gcsfuse-out-of-memory
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'sidecar container (terminated due to OOMKilled|failed with error: signal: killed)'
  means: the gcsfuse sidecar was killed for its memory limit
  check: kubectl describe pod {pod} -n {namespace}
  confirms: the sidecar is OOMKilled
  advice: Raise the annotation gke-gcsfuse/memory-limit.

- kind: machine-unknown
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/cloud/cloud.go
  matches:
  - 'InvalidInstanceID\.NotFound'
  - '\bInstance "?[\w.-]+"? not found'
  - 'failed to get azure instance id for node'
  - 'Could not find instance'
  - 'failed to (un)?publish volume: server not found'
  - 'droplet "?\d+"? does not exist'
  - 'not a vmss instance'
  - 'The resource ''[^'']*instances/[^'']*'' was not found'
  - '\binstance not found'
  - '\bInstance \S+ could not be found'
  when: [stage-attach|stage-provision]
  means: 'the cloud has no machine with the ID that the driver has for {node}: it was deleted or replaced
    under its name, or is in another account, project or region than the controller uses'
  check: kubectl get csinode {node} -o yaml
  confirms: the nodeID is not that of a machine which the driver's credentials can see
  advice: Restart the node plugin there, or correct the controller's account and region.

- kind: zone-exhausted
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-cloud-provider/compute/gce-compute.go
  matches:
  - 'ZONE_RESOURCE_POOL_EXHAUSTED'
  - 'InsufficientVolumeCapacity'
  - 'does not have enough resources available to fulfill|not enough resources available to fulfill'
  - '\bSTOCKOUT\b|OperationDenied\.NoStock'
  means: the cloud has no capacity for this type of disk in the zone for now
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: each retry fails so
  advice: Wait, or use another zone or type of disk.

- kind: machine-busy
  source: https://github.com/hetznercloud/csi-driver/blob/53ead0b2b8eb/internal/volumes/service.go
  matches:
  - 'server is locked'
  - 'Droplet already has a pending event'
  - 'droplet \d+ has pending action'
  - 'OperationPreempted'
  means: the cloud runs one action on a machine at a time, and another is under way on {node}
  check: kubectl get volumeattachments | grep -F {node}
  confirms: other volumes are being attached or detached there, or the console shows an action
  advice: Wait, as the attach is retried. If the action never ends, ask the provider to release it.

- kind: too-few-zones
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-pd-csi-driver/controller.go
  matches:
  - 'failed to pick zones'
  means: the nodes that the class allows lie in fewer zones than the disk needs, which is two for
    a regional disk
  check: kubectl get nodes -L topology.kubernetes.io/zone
  confirms: they are all in one zone, or outside allowedTopologies
  advice: Bring a node up in a second zone, or use a zonal class.

- kind: attach-backs-off
  level: follows
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-pd-csi-driver/controller.go
  matches:
  - 'not permitted on node .* due to backoff condition'
  means: the driver pauses after an earlier error on that node

- kind: attached-to-other
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '\b(is|still) (attached|mounted|published) (to|on) (node|instance|server|host|VM)\b(?! status)'
  - 'status must be ''?available'
  when: [stage-attach|stage-mount]
  means: the storage has {volume} attached already, and gives it to one machine at a time
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the old node is down or was removed, and never released it
    when: ['!nodes-ready']
    favouredBy: [node-down, other-terminating]
    shows: a node that is NotReady or gone, or no attachment there
    advice: Make sure that the old machine does not use it, and then detach it in the storage.
  - cause: Kubernetes has lost track of that attachment, as when its controller restarted during
      the attach, so nothing detaches it
    when: [nodes-ready]
    shows: no attachment there, and a Ready node
    advice: Once nothing on that node has it mounted, detach it in the storage.
  - cause: a pod on another node still uses it
    favouredBy: [shared-claim, sibling-running]
    shows: an attachment to a Ready node
    advice: Stop that pod, or keep both pods on one node.
  - cause: an earlier attempt has attached it to {node} itself, and the retry takes that for a
      failure
    shows: an attachment to {node} alone, where the storage has it too
    advice: Wait for the next retry. If it goes on, upgrade the driver, as CSI demands that a
      repeated attach succeed.

- kind: google-api-off
  source: https://github.com/googleapis/googleapis/blob/f8291d2b89f0/google/api/error_reason.proto
  matches:
  - 'API has not been used in project|SERVICE_DISABLED|accessNotConfigured'
  means: the Google Cloud API that the driver calls is not enabled in the project
  check: gcloud services list --enabled
  confirms: it is not listed
  advice: Enable it with gcloud services enable.
  leadsTo: [google-not-authorized]

- kind: google-scopes
  source: https://github.com/googleapis/googleapis/blob/f8291d2b89f0/google/api/error_reason.proto
  matches:
  - 'insufficient authentication scopes|ACCESS_TOKEN_SCOPE_INSUFFICIENT'
  means: the driver uses the node's service account, and the VM's access scopes do not cover this
    API
  check: gcloud compute instances describe {node} --format="value(serviceAccounts)"
  confirms: cloud-platform is not among the scopes
  advice: Use Workload Identity, or make the node pool again with that scope.
  leadsTo: [google-not-authorized]

- kind: no-workload-identity
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/5fcdc04a02d2/docs/troubleshooting.md
  matches:
  - 'Workload Identity Federation is not enabled on node'
  means: the node pool does not run GKE's metadata server, from which gcsfuse gets the pod's
    identity
  check: kubectl get node {node} --show-labels
  confirms: iam.gke.io/gke-metadata-server-enabled is absent
  advice: Enable Workload Identity on the cluster and on the node pool.

- kind: filestore-network
  source: https://github.com/kubernetes-sigs/gcp-filestore-csi-driver/blob/2edb466bc7a0/pkg/util/ip_reservation.go
  matches:
  - 'RANGES_EXHAUSTED|all of the /\d+ IP ranges in the cidr'
  - 'network \S+ (does not exist|was not found)|private service(s)? access.{0,40}not (enabled|configured)'
  when: [stage-provision]
  means: the network that the class gives the instance is not the cluster's, has no private
    services access, or has no free address range
  check: kubectl get storageclasses -o yaml
  confirms: its network, connect-mode or reserved range does not fit the VPC
  advice: Set network to the cluster's VPC, with a free range.
