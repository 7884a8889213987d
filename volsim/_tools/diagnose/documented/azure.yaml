# Azure Disk and Azure File. catalogue.py describes the fields.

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
  source: https://github.com/MicrosoftDocs/entra-docs/blob/main/docs/identity-platform/reference-error-codes.md
  matches:
  - 'AADSTS(7000215|7000222|700016)'
  - 'invalid_client'
  - 'Identity not found'
  - 'AADSTS(90002|900023|700027)\b'
  - 'requested identity isn.t assigned to this resource'
  - 'Multiple user assigned identities exist'
  means: 'Azure refuses the identity: the service principal''s secret has expired or is wrong, or
    the managed identity is not named, or not assigned to the node'
  check: az ad app credential list --id CLIENT_ID
  confirms: the credential has expired, or the identity is not the node's
  advice: Renew the credentials, or assign the identity to the node's scale set.

- kind: azure-federation
  source: https://github.com/MicrosoftDocs/entra-docs/blob/main/docs/identity-platform/reference-error-codes.md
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
  - 'SmbGlobalMapping.*(Access is denied|network password is not correct)'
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
  - 'ShareNotFound'
  when: [azure-file]
  means: the Azure file share cannot be found
  checkOnNode: nc -vz -w 5 {server} 445; cat /proc/sys/crypto/fips_enabled
  reasons:
  - cause: 'the share does not exist in the storage account: its name is wrong, or it was deleted'
    when: ['!provisioned']
    shows: it connects, and fips_enabled is 0
    advice: Create the share, or correct its name.
  - cause: 'a network rule keeps the node from the account: a security group or firewall on port
      445, or the account''s own rules'
    shows: it cannot connect
    advice: Allow port 445, and the node's subnet in the account.
  - cause: the node is FIPS-enabled, which switches off the authentication that SMB needs
    favouredBy: [fips]
    shows: it connects, and fips_enabled is 1
    advice: Use a node pool without FIPS, or an NFS share.
  - cause: the share was deleted in the storage account
    when: [provisioned]
    shows: it connects, and fips_enabled is 0
    advice: Restore it, or make the claim again.

- kind: azure-nfs-refused
  source: https://github.com/stefanha/nfs-utils/blob/708a963f5eb1/utils/mount/error.c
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

- kind: azure-detach-unfinished
  source: https://github.com/andyzhangx/demo/blob/a5bc48e3acb3/issues/azuredisk-issues.md
  matches:
  - 'AttachDiskWhileBeingDetached'
  - 'disk is currently being detached'
  means: an earlier detach of a disk from this VM failed or has not ended, and Azure refuses every
    attach to the VM until it has
  check: kubectl get volumeattachments | grep -F {node}
  confirms: the disk that the error names no longer belongs on that node
  advice: Detach that disk from the VM, or update the VM instance so that it leaves its failed state.

- kind: azure-disk-kind
  source: https://github.com/andyzhangx/demo/blob/a5bc48e3acb3/issues/azuredisk-issues.md
  matches:
  - 'Addition of a (blob based|managed) disk to (a )?VM with (managed|blob based) disks'
  means: a VM takes either managed or unmanaged (blob based) disks, and this disk is of the other kind
  check: kubectl get pv {volume} -o yaml
  confirms: its kind differs from that of the VM's own disk
  advice: Use a class of the kind that the nodes' VMs have.

- kind: azure-disk-caching
  source: https://github.com/kubernetes-sigs/azuredisk-csi-driver/blob/d983d613b/pkg/azureutils/azure_disk_utils.go
  matches:
  - 'cachingMode \w+ is not supported for'
  - 'is not supported with caching type'
  means: this type of Azure disk allows no host caching, and a disk on the VM or in the class has it
    turned on; older drivers turn it on unless told otherwise
  check: kubectl get pv,storageclasses -o yaml | grep -iE 'cachingMode|skuName'
  confirms: a PremiumV2_LRS or UltraSSD_LRS disk has a cachingMode other than None, or none
  advice: Set cachingMode to None in the class or the PV. For a disk that is attached, set its host
    caching to None on the VM.

- kind: azure-file-no-key
  source: https://github.com/kubernetes-sigs/azurefile-csi-driver/blob/7b5ae18e74f0/pkg/azurefile/azurefile.go
  matches:
  - 'could not find account(name|key) or azurestorageaccount'
  - 'failed to get account name from'
  - 'the account info is not enough'
  - 'could not find accountname or|no key for storage account|account name not provided'
  means: 'the driver has no storage account name or key for the share: the volume''s Secret is not
    found, is in another namespace, or lacks them'
  check: kubectl get pv {volume} -o yaml
  confirms: it names no Secret that has azurestorageaccountname and azurestorageaccountkey
  advice: Create that Secret, and name it with its namespace in nodeStageSecretRef.

- kind: blobfuse-refused
  source: https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/storage/mounting-azure-blob-storage-container-fail.md
  matches:
  - 'blobfuse.*errno ?= ?403'
  - 'failed to authenticate (\w+ )?credentials (for azstorage|with error)(?!.*(ContainerNotFound|dial tcp|AuthorizationFailure|PermissionMismatch))'
  means: the storage account refuses BlobFuse
  check: az storage account show -n ACCOUNT --query networkRuleSet
  reasons:
  - cause: the account name or key in the Secret is wrong or was rotated, or the identity lacks a
      data role
    shows: the node's subnet is allowed
    advice: Correct the Secret or the role, and make the pod again.
  - cause: the account's firewall does not allow the node's subnet
    shows: that subnet is absent
    advice: Add it to the account's network rules.

- kind: azure-shared-key-off
  source: https://github.com/kubernetes-sigs/azurefile-csi-driver/blob/7b5ae18e74f0/pkg/azurefile/controllerserver.go
  matches:
  - 'KeyBasedAuthenticationNotPermitted'
  - 'account with shared access key disabled'
  means: the storage account has shared key access switched off, and the driver uses its key
  check: az storage account show -n ACCOUNT --query allowSharedKeyAccess
  confirms: it is false
  advice: Allow shared keys, or mount with NFS or a managed identity.

- kind: cloud-policy-denies
  source: https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver/blob/b560165c3508/pkg/gce-pd-csi-driver/controller.go
  matches:
  - 'RequestDisallowedByPolicy'
  - 'Violates GCP org policy'
  - 'Constraint constraints/\S+ violated'
  - 'TagPolicyViolation'
  means: a policy of the cloud organization forbids the disk or account as the driver would make
    it, as for its tags, encryption, location or network access
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: the event names the policy
  advice: Set the class's parameters to meet the policy, or exempt the cluster's resources.
  leadsTo: [google-not-authorized, backend-refuses]

- kind: azure-no-account
  level: vague
  source: https://github.com/andyzhangx/demo/blob/a5bc48e3acb3/issues/azurefile-issues.md
  matches:
  - 'failed to find a matching storage account'
  means: the in-tree provisioner finds no storage account of the class's SKU and location in the
    cluster's resource group
  check: az storage account list -g NODE_RESOURCE_GROUP -o table
  confirms: none fits
  advice: Create one there, or name it in the class.
