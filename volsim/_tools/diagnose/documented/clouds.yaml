# Disks and shares of any cloud, and those of Azure, Google, vSphere and OpenStack. catalogue.py describes the fields.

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
  when: ['!ceph', '!longhorn']
  means: the cloud has {volume} attached to another machine
  check: kubectl get volumeattachments | grep -F {volume}; kubectl get nodes
  reasons:
  - cause: the disk was never detached from its old node, which is down or was removed, or whose
      attachment Kubernetes has lost track of
    shows: no attachment there, or a node that is NotReady or gone
    advice: Make sure that the old machine does not use it, and detach it in the cloud.
  - cause: a pod on another node still uses it, through this PV or a second one for the same disk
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

- kind: azure-not-authorized
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-disk-volume.md
  matches:
  - '(Linked)?AuthorizationFailed'
  - 'does not have (authorization|permission) to perform action'
  means: the cluster's Azure identity has no role that permits this action on the resource, as
    when it lies in another resource group
  check: az role assignment list --assignee IDENTITY --all
  confirms: no assignment covers the scope in the message
  advice: Assign the identity a role such as Contributor on that scope.

- kind: azure-bad-credentials
  source: https://github.com/kubernetes-sigs/azuredisk-csi-driver/blob/d983d613b6dd/deploy/example/azure.json
  matches:
  - 'AADSTS(7000215|7000222|700016)'
  - 'invalid_client'
  - 'Identity not found'
  means: 'Azure refuses the identity: the service principal''s secret has expired or is wrong,
    or the managed identity is not assigned to the node'
  check: az ad app credential list --id CLIENT_ID
  confirms: the credential has expired, or the identity is not the node's
  advice: Renew the credentials, or assign the identity to the node's scale set.

- kind: azure-federation
  source: https://github.com/Azure/secrets-store-csi-driver-provider-azure/blob/d5f7cf5b598c/website/content/en/configurations/identity-access-modes/workload-identity-mode.md
  matches:
  - 'AADSTS(70021|700213|700211)'
  - 'No matching federated identity record'
  means: the Azure identity has no federated credential for this service account and issuer
  check: az identity federated-credential list --identity-name IDENTITY -g GROUP
  confirms: none has the pod's namespace and service account
  advice: Create one with that subject and the cluster's OIDC issuer.

- kind: azure-file-refused
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-file-share.md
  matches:
  - 'mount error\(13\)'
  when: [azure-file]
  means: Azure Files refuses the mount
  checkOnNode: dmesg | grep -i cifs
  reasons:
  - cause: the storage account key in the Secret is wrong or stale, as after the key was rotated
    shows: STATUS_LOGON_FAILURE
    advice: Put the current key in the Secret, and replace the pods on that node.
  - cause: the account's firewall does not allow the node's subnet, or it demands encryption or
      authentication that the node lacks
    shows: STATUS_ACCESS_DENIED
    advice: Allow the subnet or link the private endpoint's DNS zone, and allow NTLMv2 and AES-128-GCM.

- kind: azure-file-absent
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/fail-to-mount-azure-file-share.md
  matches:
  - 'mount error\(2\)'
  when: [azure-file]
  means: the Azure file share cannot be found
  checkOnNode: nc -vz -w 5 {server} 445
  reasons:
  - cause: the share does not exist in the storage account, or the node is FIPS-enabled and cannot
      authenticate
    shows: it connects
    advice: Create the share or correct its name. On FIPS nodes use NFS.
  - cause: a network security group or firewall blocks port 445
    shows: it cannot connect
    advice: Open port 445 to the account.

- kind: azure-nfs-refused
  source: https://github.com/kubernetes-sigs/azurefile-csi-driver/blob/7b5ae18e74f0/pkg/azurefile/azurefile_mgmt_client.go
  matches:
  - 'access denied by server while mounting'
  when: [azure-file]
  means: 'the storage account refuses NFS from this node: its network rules lack the node''s subnet,
    or it requires secure transfer'
  check: az storage account show -n ACCOUNT
  confirms: the subnet is not allowed, or enableHttpsTrafficOnly is true
  advice: Allow the subnet, and turn secure transfer off for an NFS account.

- kind: azure-storage-firewall
  source: https://github.com/kubernetes-sigs/azurefile-csi-driver/blob/7b5ae18e74f0/docs/driver-parameters.md
  matches:
  - 'AuthorizationFailure'
  - 'This request is not authorized to perform this operation'
  - 'AuthorizationPermissionMismatch'
  means: 'the storage account refuses the request: its firewall does not allow the caller''s network,
    or the identity lacks a data role'
  check: az storage account show -n ACCOUNT --query networkRuleSet
  confirms: the cluster's subnet is not listed
  advice: Allow the subnet or use a private endpoint, and assign the data role.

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

- kind: vsphere-no-datastore
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/common/cns-lib/vsphere/hostsystem.go
  matches:
  - 'no shared datastores? found'
  - 'failed to get shared datastores'
  - 'No compatible datastores? found'
  - 'not accessible to all nodes'
  means: no datastore that fits the class is accessible from the hosts of all the nodes' VMs
  check: kubectl get storageclasses -o yaml
  confirms: its policy or datastore is not on each host, or the driver's vCenter user cannot see
    it
  advice: Mount a matching datastore on every host or use topology, and give the user read access
    to the hosts.

- kind: vsphere-no-vm
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/common/cns-lib/node/manager.go
  matches:
  - 'node wasn''t found'
  - 'virtual machine wasn''t found'
  - 'No VM found'
  - 'failed to (find|get) VirtualMachine for node'
  means: 'the driver finds no VM for {node} in vCenter: the node''s providerID or UUID is missing
    or outdated, or the VM is gone or outside the configured datacenters'
  check: kubectl get node {node} -o jsonpath='{{.spec.providerID}}'
  confirms: it is empty, or not the VM's UUID
  advice: Let the vSphere cloud provider initialize the node, correct the datacenters, and restart
    the driver's controller.

- kind: vsphere-login
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/common/cns-lib/vsphere/utils.go
  matches:
  - 'Cannot complete login due to an incorrect user name or password'
  - 'ServerFaultCode: (NoPermission|Permission to perform this operation was denied)'
  - 'NotAuthenticated'
  means: 'vCenter refuses the driver''s user: the credentials are wrong or its session has expired,
    or it lacks a privilege'
  check: kubectl logs -n vmware-system-csi deploy/vsphere-csi-controller -c vsphere-csi-controller
  confirms: every call fails so
  advice: Correct the user in the driver's configuration Secret, give it the documented roles,
    and restart the controller.

- kind: cinder-zone
  source: https://github.com/kubernetes/cloud-provider-openstack/blob/c453fb7c9bbb/docs/cinder-csi-plugin/using-cinder-csi-plugin.md
  matches:
  - 'Availability zone ''[^'']*'' is invalid'
  - 'not in the same availability_zone'
  means: Cinder has no availability zone with the name of the node's Nova zone
  check: openstack availability zone list --volume
  confirms: the names differ
  advice: Set availability in the class, and ignore-volume-az in the driver's configuration.

- kind: cinder-stuck
  source: https://github.com/kubernetes/cloud-provider-openstack/blob/c453fb7c9bbb/pkg/csi/cinder/openstack/openstack_volumes.go
  matches:
  - 'failed to (be attached|detach) within the allotted time'
  - 'can not (detach volume|get device path of volume) \S+ its status is'
  - 'volume is in Error State'
  means: the Cinder volume is stuck in a state such as attaching, detaching or error, as Nova
    and Cinder did not finish an operation
  check: openstack volume show VOLUME_ID
  confirms: its status is neither available nor in-use
  advice: Have its stale attachment removed and its state reset in OpenStack.

- kind: untrusted-certificate
  level: general
  source: https://github.com/kubernetes/cloud-provider-openstack/blob/c453fb7c9bbb/docs/cinder-csi-plugin/using-cinder-csi-plugin.md
  matches:
  - 'x509: certificate (signed by unknown authority|has expired|is valid for|is not valid)'
  when: [stage-provision|stage-attach|stage-mount]
  means: the driver does not trust the TLS certificate of the service that it calls
  check: openssl s_client -connect SERVER:443
  confirms: the certificate is expired, self-signed or for another name
  advice: Give the driver the CA's certificate, or renew the service's.

- kind: backend-unreachable
  level: vague
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man2/connect.2
  matches:
  - 'dial tcp.*(i/o timeout|connection refused|no such host|no route to host|network is unreachable)'
  when: [stage-provision|stage-attach|stage-mount]
  means: 'the driver cannot reach the service that the message names: DNS, a firewall or a proxy
    is in the way, or the service is down'
  check: kubectl get pods -A -o wide | grep -i -e csi -e dns
  confirms: the address does not answer from the driver's pod
  advice: Open the path from the driver's pods, or correct the address in its configuration.

- kind: backend-refuses
  level: vague
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - 'code = (Unauthenticated|PermissionDenied)'
  - '401 Unauthorized'
  - 'Authentication failed'
  when: [stage-provision|stage-attach|stage-mount]
  means: the storage refuses the driver's credentials, or they lack a permission
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: every call is refused
  advice: Correct the credentials in the driver's Secret or identity, and restart it.
