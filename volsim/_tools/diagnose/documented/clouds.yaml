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
  when: ['!ceph']
  means: the storage has {volume} attached to another machine
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the disk was never detached from its old node, which is down or was removed, or whose
      attachment Kubernetes has lost track of
    shows: no attachment there, or a node that is NotReady or gone
    advice: Make sure that the old machine does not use it, and detach it in the cloud.
  - cause: a pod on another node still uses it, through this PV or a second one for the same disk
    favouredBy: [sibling-running]
    shows: an attachment to a Ready node
    advice: Keep its users on one node, or use a shared filesystem.
  simulateToo: [attach, outage]

- kind: disk-gone
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/cloud/cloud.go
  matches:
  - 'InvalidVolume\.NotFound'
  - 'code = NotFound desc = (?!.*(Authorization|Instance|node|device|bucket|staging|path))(.*(volume|disk)).*(not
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
  means: 'the storage that the PV or class names does not exist: it was deleted, or its ID, region
    or project is wrong'
  check: kubectl get pv {volume} -o yaml
  confirms: the back end has nothing with that handle
  advice: Correct the handle, or restore the disk from a snapshot. If the data is not needed,
    delete the claim and the PV.

- kind: disk-in-other-zone
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-disk-volume.md
  matches:
  - 'InvalidVolume\.ZoneMismatch'
  - 'not in the same (availability )?zone as'
  - 'must be in the same zone'
  means: the disk is in another zone than {node}, and the PV has no node affinity that says so
  check: kubectl get pv {volume} -o yaml; kubectl get node {node} --show-labels
  confirms: the PV lacks the zone, or has another
  advice: 'Keep the pod to the disk''s zone. For new volumes use volumeBindingMode: WaitForFirstConsumer.'

- kind: machine-full
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/docs/faq.md
  matches:
  - 'AttachmentLimitExceeded'
  - 'Attachment limit exceeded'
  - 'maximum number of data disks'
  - 'Exceeded limit ''maximum_persistent_disks'''
  - 'there are no (more )?(device )?names available'
  - 'No more free disk devices'
  - 'all LUNs are used'
  - 'attachment of disk .* failed, expected device to be attached but was attaching'
  - 'stuck in attaching state'
  - 'could not find enough disk luns'
  - 'max number of attachments per server reached'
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
  - 'provision.*((?<!disk )quota( limit)? (is |has been )?(exceeded|reached)|volume limit has been reached)'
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
  - 'Premium storage is not supported'
  - 'requires a VM size that supports Premium'
  - 'not supported for VM size'
  - 'features are not compatible for creating instance'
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
  when: [stage-attach|stage-provision]
  means: 'the cloud has no machine with the ID that the driver has for {node}: it was deleted or replaced
    under its name, or is in another account, project or region than the controller uses'
  check: kubectl get csinode {node} -o yaml
  confirms: the nodeID is not that of a machine which the driver's credentials can see
  advice: Restart the node plugin there, or correct the controller's account and region.

- kind: zone-exhausted
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/common/utils.go
  matches:
  - 'ZONE_RESOURCE_POOL_EXHAUSTED'
  - 'InsufficientVolumeCapacity'
  means: the cloud has no capacity for this type of disk in the zone for now
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: each retry fails so
  advice: Wait, or use another zone or type of disk.

- kind: machine-busy
  source: https://github.com/hetznercloud/csi-driver/blob/53ead0b2b8eb/internal/volumes/service.go
  matches:
  - 'server is locked'
  - 'Droplet already has a pending event'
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
  means: the storage still has {volume} on another machine, and gives it to one at a time
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the old node is down or was removed, and never released it
    shows: a node that is NotReady or gone, or no attachment there
    advice: Make sure that the old machine does not use it, and then detach it in the storage.
  - cause: a pod on another node still uses it
    shows: an attachment to a Ready node
    advice: Stop that pod, or keep both pods on one node.
