# vSphere and Cinder. catalogue.py describes the fields.

- kind: vsphere-no-datastore
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/csi/service/vanilla/controller.go
  matches:
  - 'no shared datastores? found'
  - 'failed to get shared datastores'
  - 'No compatible datastores? found'
  - 'not accessible to all nodes'
  - 'No datastore found for volume provisioning'
  - 'could not find datastore for block volume'
  - 'none of compatible datastores'
  means: no datastore that fits the class is accessible from the hosts of all the nodes' VMs
  check: kubectl get storageclasses -o yaml
  confirms: its policy or datastore is not on each host, or the driver's vCenter user cannot see
    it
  advice: Mount a matching datastore on every host or use topology, and give the user read access
    to the hosts.

- kind: vsphere-no-vm
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/common/cns-lib/node/manager.go
  matches:
  - 'failed to (find|get) VirtualMachine for node(: ?"(?P<node>[\w.-]+)".*)?'
  - 'node wasn''t found'
  - 'virtual machine wasn''t found'
  - 'No VM found'
  - 'empty List of Node VMs'
  - 'VirtualMachine:\S+ has already been deleted'
  means: the driver finds no VM for {node} in vCenter
  check: kubectl get node {node} -o jsonpath='{{.spec.providerID}}'
  reasons:
  - cause: the node's providerID or UUID is missing or outdated, or the VM is outside the
      configured datacenters
    shows: a node whose VM exists
    advice: Let the vSphere cloud provider initialize the node, correct the datacenters, and
      restart the driver's controller.
  - cause: the node and its VM were deleted with a volume attached, and the driver fails the detach
    when: ['!of-attach']
    favouredBy: [detach-fails, detach-forced]
    shows: no such node
    advice: Only once vCenter shows the disk attached to no VM, take the finalizer off that
      node's VolumeAttachment.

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
  source: https://github.com/openstack/cinder/blob/16c2d3b57da3/cinder/exception.py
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
  - 'can not (detach volume|get device path of volume) \S+ its status is'
  - 'volume is in Error State'
  - 'timeout on waiting for volume \S+ status'
  - 'volume cannot be resized, when status is'
  - 'can''t finish within the allott?ed time'
  - 'status must be .{0,60}(current status is|but is):? "?(reserved|attaching|detaching|error)'
  means: the Cinder volume is stuck in a state such as attaching, detaching or error, as Nova
    and Cinder did not finish an operation
  check: openstack volume show VOLUME_ID
  confirms: its status is neither available nor in-use
  advice: Have its stale attachment removed and its state reset in OpenStack.
  leadsTo: [disk-in-use, attached-to-other]

- kind: vsphere-wrong-datastore
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/csi/service/common/vsphereutil.go
  matches:
  - 'DatastoreURL: .* specified in the (storage class|create volume spec) is not found'
  - 'Unable to find datastore for datastore URL'
  - 'no pbm profile found with name'
  means: vCenter has no datastore or storage policy of the name that the class gives, or the driver's
    user cannot see it
  check: kubectl get storageclasses -o yaml
  confirms: datastoreurl or storagepolicyname differs from vCenter's
  advice: Correct the class, or give the user access to it.

- kind: vsphere-no-file-service
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/csi/service/vanilla/controller.go
  matches:
  - 'vSAN file service (may be disabled|is not supported)'
  - 'fileshare volume creation is not supported'
  means: a ReadWriteMany or ReadOnlyMany claim needs the vSAN file service, which this vSphere lacks
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: it has such an access mode
  advice: Use ReadWriteOnce, or enable the vSAN file service.

- kind: openstack-no-endpoint
  source: https://github.com/gophercloud/gophercloud/blob/95eea8e5ed98/errors.go
  matches:
  - 'No suitable endpoint could be found in the service catalog'
  means: Keystone's catalog has no block storage v3 or compute endpoint for the region in the driver's
    cloud.conf
  check: openstack catalog list
  confirms: it lacks volumev3, or has it in another region
  advice: Correct the region, or add the endpoint.

- kind: cinder-no-inline
  source: https://github.com/kubernetes/cloud-provider-openstack/blob/c453fb7c9bbb/pkg/csi/cinder/nodeserver.go
  matches:
  - 'CSI inline ephemeral volumes support is removed'
  means: the Cinder driver has no inline volumes from its release 1.31
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: it has a csi volume of that driver
  advice: Use a generic ephemeral volume with a Cinder class.

- kind: vsphere-attach-fault
  level: vague
  source: https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/bf8090256717/pkg/common/cns-lib/volume/manager.go
  matches:
  - 'failed to attach cns volume'
  means: vCenter fails the task that attaches the disk to the VM of {node}
  check: govc vm.info -e {node}
  gather: the VM's disks, controllers and disk.EnableUUID; its task in vCenter has the fault

- kind: cinder-timed-out
  level: vague
  source: https://github.com/kubernetes/cloud-provider-openstack/blob/c453fb7c9bbb/pkg/csi/cinder/openstack/openstack_volumes.go
  matches:
  - 'failed to (be attached|detach) within the allott?ed time'
  means: Nova and Cinder did not finish the attach or the detach in time
  check: openstack volume show VOLUME_ID
  gather: the volume's state and attachments in Cinder
