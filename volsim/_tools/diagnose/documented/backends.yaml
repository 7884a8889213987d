# Errors of a storage service or of the way to it, which mean the same in every driver.
# catalogue.py describes the fields.

- kind: backend-name-unknown
  level: general
  source: https://github.com/mkerrisk/man-pages/blob/ae6b221882ce/man3/getaddrinfo.3
  matches:
  - 'lookup (?P<server>[\w.-]+)( on \S+)?: (no such host|server misbehaving|read udp|dial udp|write udp|i/o timeout|Try again)'
  - 'getaddrinfo (ENOTFOUND|EAI_AGAIN) (?P<server>[\w.-]+)'
  - 'Temporary failure in name resolution|Name or service not known|Could not resolve host'
  - 'AWS_IO_DNS_INVALID_NAME'
  when: [stage-provision|stage-attach|stage-mount]
  means: the driver cannot resolve {server}, the name of a service that it calls
  check: kubectl get pods -A -o wide | grep -i dns
  reasons:
  - cause: 'DNS does not work for the driver''s pod: the cluster''s DNS is down or blocked, or
      does not know that zone'
    favouredBy: [dns-silent, service-name]
    shows: DNS pods that are not ready, or the name resolves only elsewhere
    advice: 'Mend DNS. A pod with hostNetwork needs dnsPolicy: ClusterFirstWithHostNet for Service
      names.'
  - cause: the name in the driver's configuration or the class is wrong, or what it named was
      deleted
    favouredBy: [no-such-host]
    shows: healthy DNS pods, and the name resolves nowhere
    advice: Correct the name.
  leadsTo: [backend-unreachable, controller-call-hangs, call-hangs]

- kind: backend-down
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '\b50[234]\W{1,3}(Bad Gateway|Service (Temporarily )?Unavailable|Gateway Time-?out)'
  - '(status|HTTP|response) ?(code)?\W{1,3}50[234]\b'
  - 'TrueNAS api is unavailable'
  - 'no endpoints available for service'
  when: [stage-provision|stage-attach|stage-mount]
  means: the storage's API is down or overloaded, or a proxy in front of it cannot reach it
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: every call fails so, whatever the volume
  advice: Bring the storage's API back. The operation is then retried by itself.

- kind: backend-address-invalid
  level: general
  source: https://github.com/golang/go/blob/001481a77646/src/net/http/transport.go
  matches:
  - 'unsupported protocol scheme'
  - 'no Host in request URL'
  - 'first path segment in URL cannot contain colon'
  - 'server gave HTTP response to HTTPS client'
  - 'first record does not look like a TLS handshake'
  - 'Endpoint(:| url).{0,80}(does not follow ip address or domain name|cannot have fully qualified paths)'
  when: [stage-provision|stage-attach|stage-mount]
  means: the address of the storage's API, in the driver's Secret or configuration, is empty or
    malformed, or has the wrong one of http and https
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: it shows the address that the driver uses
  advice: Give the whole address, with the scheme and port that the service has.

- kind: credential-has-newline
  source: https://github.com/golang/go/blob/001481a77646/src/net/http/transport.go
  matches:
  - 'invalid header field value.{0,200}Authorization'
  means: the token in the driver's Secret has a character that HTTP forbids, typically a newline
    from encoding it with echo
  check: kubectl describe secret SECRET -n DRIVER_NAMESPACE
  confirms: the value is one byte longer than the token
  advice: Make the Secret again without the newline, and restart the driver.

- kind: credential-not-base64
  level: general
  source: https://github.com/golang/go/blob/3f8526119ce1/src/encoding/base64/base64.go
  matches:
  - 'illegal base64 data at input byte'
  when: [stage-provision|stage-attach|stage-mount]
  means: 'a key in the volume''s Secret is not the base64 text that the storage issued: it was
    cut, has stray characters, or was decoded once too often'
  check: kubectl describe secret SECRET -n {namespace}
  confirms: its length differs from that of the key
  advice: Put the key in stringData exactly as the storage gives it.

- kind: clock-skew
  source: https://github.com/s3fs-fuse/s3fs-fuse/blob/46017f2d9bb5/src/s3fs.cpp
  matches:
  - 'RequestTimeTooSkewed|\bRequestExpired\b'
  - 'Signature (expired|not yet current)'
  - 'Token used before issued'
  when: [stage-provision|stage-attach|stage-mount]
  means: the clock of the driver's node differs so much from the service's that its signed
    requests are refused
  checkOnNode: timedatectl
  confirms: the clock is wrong, or is not synchronized
  advice: Synchronize the clocks with NTP.
  leadsTo: [backend-refuses]

- kind: secret-lacks-key
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '\b(missing|empty|no) secrets? (for|provided|specified|in request)'
  - '\b(could not find|missing|no) .{0,50} in (the )?secrets?\b'
  - 'secrets? (\S+ )?(is |are )?(not set|empty|required|missing)'
  - 'secret \S+ (does not (contain|have)|has no|is missing)'
  - 'username and password required'
  - 'missing (Ceph )?(admin|user) secret name'
  - 'username specified with no parameter'
  - 'name and namespace for \w+ secrets specified'
  when: [stage-provision|stage-attach|stage-mount]
  means: 'the driver got no usable credentials: the class or the PV does not refer to a Secret for
    this call, or the Secret lacks a key that the driver reads'
  check: kubectl describe secret SECRET -n SECRET_NAMESPACE; kubectl get storageclasses -o yaml
  confirms: the reference or the key is absent
  advice: Set the csi.storage.k8s.io/*-secret-name and -namespace parameters, or the PV's secret
    references, and use the key names that the driver documents.
  leadsTo: [bad-parameter]

- kind: pool-missing
  level: general
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '\b(storage ?pool|pool|zpool|datastore|datacenter|volume ?group|storage container|aggregate|dataset|device.?class|backend|svm|vserver|storage policy|(volume|disk|share) ?type|subnet|resource ?group|storage account|parent|location|folder)( (with )?(name|id))?:? ?(["''(\[]?[\w./:-]+["'')\]]? )?(was |is )?(not found|does ?n[o'']t exist|could not be found|cannot be found)'
  - '(no such|unknown|(cannot|could not|unable to|failed to) find( the)?) (storage ?pool|pool|zpool|datastore|datacenter|volume ?group|storage container|aggregate|dataset|device.?class|backend|svm|vserver|storage policy|(volume|disk|share) ?type|subnet|resource ?group|storage account|parent|location|folder)\b'
  - 'ResourceGroupNotFound|StorageAccountNotFound|UnknownVolumeType'
  when: [stage-provision]
  means: the pool, type or other place that the class or the driver's configuration names does not
    exist on the storage, or the driver's account cannot see it
  check: kubectl get storageclasses -o yaml
  confirms: the name that it gives is not among the storage's
  advice: Create it on the storage, or make the class again with the right name.
  leadsTo: [disk-gone, bad-parameter]

- kind: no-pool-fits
  level: general
  source: https://github.com/Huawei/eSDK_K8S_Plugin/blob/712170b23f08/csi/backend/backend.go
  matches:
  - 'failed to select pool(?!.*capacity filter)'
  - '\bno (suitable|eligible|matching|usable|valid) (storage )?(pool|backend|aggregate|datastore)s?\b'
  when: [stage-provision]
  means: 'no pool of the storage fits the class''s parameters: the pools lack a feature that it
    asks for, or are offline'
  check: kubectl get storageclasses -o yaml
  confirms: it asks for something that no pool of the back end offers
  advice: Correct the class's parameters, or add a pool that has them.

- kind: too-few-storage-nodes
  source: https://github.com/LINBIT/linstor-server/blob/3e9306a9d821/controller/src/main/java/com/linbit/linstor/core/apicallhandler/controller/CtrlRscAutoPlaceApiCallHandler.java
  matches:
  - 'Not enough (available |suitable |online )?(nodes|pools|replicas)'
  - 'could not find enough nodes'
  - 'No available online nodes'
  - 'No online storage devices in cluster|No nodes in cluster'
  - 'Failed to allocate new volume: No space'
  - 'error creating volume:? No space'
  when: [stage-provision]
  means: fewer storage nodes are online and have a fitting pool with enough free space than the
    volume needs for its replicas
  check: kubectl get storageclasses -o yaml
  confirms: it asks for more replicas, or more space, than the pools that it names can give
  advice: Add nodes or space to those pools, or lower the number of replicas or the size.

- kind: object-limit
  source: https://github.com/SynologyOpenSource/synology-csi/blob/280790021bf8/pkg/utils/error.go
  matches:
  - 'Number of (LUN|target|share) reach limit'
  - 'max(imum)? (number|count) of (\w+ )?(volumes|luns|shares|targets|file ?systems|qtrees|exports|disks).{0,50}(reached|exceeded)'
  - '(reached|exceed(s|ed)?) (the |its )?max(imum)? (number|count) of (\w+ )?(volumes|luns|shares|targets|file ?systems|qtrees|exports|disks)'
  - 'Maximum number of bricks reached'
  - 'TotalSharesProvisionedCapacityExceedsAccountLimit'
  when: [stage-provision]
  means: the storage already has as many volumes, or as much provisioned, as it allows
  check: kubectl get pv
  confirms: there are that many, perhaps Released ones among them
  advice: Use another pool or account, or delete the volumes that are no longer needed.

- kind: not-licensed
  level: general
  source: https://github.com/NetApp/trident/blob/71dd7161840c/utils/errors/errors.go
  matches:
  - '\blicen[cs]e\b.{0,60}\b(expired|required|not (installed|valid|found|enabled)|exceeded)'
  - '\b(not licensed|unlicensed|(no valid|invalid|expired|missing) licen[cs]e|requires? an? (\S+ )?licen[cs]e)'
  when: [stage-provision|stage-attach|stage-mount]
  means: the storage's licence has expired, or does not cover the feature that this volume needs
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: it names the feature or the date
  advice: Install a licence that covers it, or use a class without that feature.
  leadsTo: [backend-refuses]

- kind: account-unpaid
  source: https://github.com/googleapis/googleapis/blob/f8291d2b89f0/google/api/error_reason.proto
  matches:
  - 'insufficient (account )?balance'
  - 'Billing (account .{0,40}|is )(disabled|not enabled)|BILLING_DISABLED|ReadOnlyDisabledSubscription'
  when: [stage-provision|stage-attach]
  means: the cloud account has no credit or billing, so it may not make disks
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: every claim of that cloud fails so
  advice: Settle the account's billing.
  leadsTo: [google-not-authorized, backend-refuses]

- kind: name-refused
  level: general
  source: https://github.com/democratic-csi/democratic-csi/blob/8a4a28a87f49/src/driver/freenas/api.js
  matches:
  - 'name (cannot|must not|may not) (exceed|be longer)'
  - '\bname( \S+)? (is )?too long'
  - 'generated volume_id \S+ (is too|contains invalid)'
  - 'Proposed path \S+ (exceeds|file system limit)'
  when: [stage-provision]
  means: the name that the driver makes for the volume, with the prefix or pattern of its
    configuration, is too long or has characters that the storage refuses
  check: kubectl get storageclasses -o yaml
  confirms: a prefix, parent or pattern makes the name that long
  advice: Shorten it.

- kind: copy-under-way
  source: https://github.com/ceph/ceph-csi/blob/52fcb7b00c3d/internal/cephfs/errors/errors.go
  matches:
  - 'clone from snapshot is (pending|already in progress)'
  - 'flatten in progress'
  - 'Clone not yet completed'
  - 'timeout waiting for copy fileshare'
  means: the storage is still copying the data source into the new volume, which takes as long as
    its data needs
  check: kubectl describe pvc {claim} -n {namespace}
  confirms: the event repeats, and the claim binds in the end
  advice: Wait. If it never ends, look at the state of the clone on the storage.
  leadsTo: [controller-call-hangs]

- kind: has-dependents
  level: general
  source: https://github.com/democratic-csi/democratic-csi/blob/8a4a28a87f49/src/driver/controller-zfs/index.js
  matches:
  - 'has dependent clones'
  - '(volume|subvolume|image|filesystem) (\S+ )?has (\w+ )?snapshots'
  when: [stage-provision]
  means: the storage does not delete or change a volume that still has snapshots or clones
  check: kubectl get volumesnapshots -A
  confirms: one has this claim as its source
  advice: Only if they are not needed, delete those first.
  leadsTo: [delete-in-use]

- kind: storage-node-offline
  level: general
  source: https://github.com/openebs/mayastor-control-plane/blob/c02e0cb7798e/control-plane/agents/src/common/errors.rs
  matches:
  - 'Node ''?[\w.-]+''? is not online'
  - 'No active connection to satellite'
  - 'No (online|healthy) replicas are available'
  - '(volume|cluster|node) (\S+ )?(is )?not in quorum'
  - 'PX is not running on this host|Driver is initializing'
  when: [stage-provision|stage-attach|stage-mount]
  means: the storage's own service is down on the node that this needs, or on the nodes that hold
    the volume's replicas
  check: kubectl get pods -n DRIVER_NAMESPACE -o wide
  confirms: the storage's pod on that node is not ready
  advice: Bring that node's storage service back.

- kind: storage-lacks-node
  level: general
  source: https://github.com/NetApp/trident/blob/71dd7161840c/core/orchestrator_core.go
  matches:
  - '(Attach failed|ControllerPublish).*\b(node|host|initiator)( ["'']?[\w.:-]+["'']?)? (was |is )?not (found|registered)'
  means: 'the driver''s controller does not know {node}: its node plugin has not registered with
    the storage, or the node was replaced or renamed since'
  check: kubectl get csinode {node} -o yaml
  confirms: the driver's nodeID there is not among the storage's hosts
  advice: Read the log of the driver's pod on that node, mend what it says, and restart it.

- kind: fstype-refused
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e5897/pkg/driver/node.go
  matches:
  - '(invalid|unsupported|unknown) fs_?type'
  - 'fs_?type(\(\S+\)| \S+)? (is )?not supported'
  - 'unsupported/unknown filesystem'
  - 'mkfs\.(nfs4?|cifs|smb)\b'
  when: [stage-provision|stage-attach|stage-mount]
  means: the fsType of the class or the PV is not one that this driver can make or mount for such
    a volume
  check: kubectl get storageclasses -o yaml
  confirms: it has that fsType
  advice: Use one that the driver documents, such as ext4 or xfs for a disk, and none for a share.
  leadsTo: [missing-tool, access-mode-refused]

- kind: read-only-refused
  source: https://github.com/hetznercloud/csi-driver/blob/53ead0b2b8eb/internal/driver/controller.go
  matches:
  - 'read ?only volumes are not supported'
  - 'read only not supported for Block Volume'
  when: [stage-provision|stage-attach|stage-mount]
  means: the driver cannot attach a volume read-only
  check: kubectl get pod {pod} -n {namespace} -o yaml
  confirms: 'the volume has readOnly: true'
  advice: Remove it there, and set readOnly on the volumeMount.

- kind: region-not-served
  level: general
  source: https://github.com/digitalocean/csi-digitalocean/blob/0711283de556/driver/controller.go
  matches:
  - 'volume can be only created in region'
  - 'cannot find best region|failed to find best zone'
  - 'InvalidZone\.NotFound'
  - '(invalid|unknown|unsupported) (availability.?)?(zone|region)\b'
  - 'topology specified but could not find zone|topologies specified but no segments|no topology specified'
  - 'accessibility requirements were provided but none contained'
  when: [stage-provision]
  means: the zone or region that the nodes' topology labels or the class give is missing, or is
    not one that the driver serves
  check: kubectl get nodes --show-labels
  confirms: the topology labels are absent, or differ from the driver's region and zones
  advice: Correct the labels, the class's allowedTopologies or the driver's region.
  leadsTo: [bad-parameter]

- kind: host-not-entered
  source: https://github.com/util-linux/util-linux/blob/39465c780eed/sys-utils/nsenter.c
  matches:
  - 'nsenter: (cannot|can.t) open \S*/ns/\w+'
  - 'nsenter: (reassociate to namespace|setns).*(Operation not permitted|Invalid argument)'
  when: [stage-provision|stage-attach|stage-mount]
  means: the node plugin runs the host's programs through nsenter, and cannot enter the namespace
    of the host process that it looks for
  checkOnNode: pgrep -a "iscsid|kubelet"
  reasons:
  - cause: the plugin picks a wrong process on this operating system, or its pod lacks hostPID or
      privileges
    shows: the process is there
    advice: Give the pod hostPID and privileges, and use a release of the driver that supports the
      node's system.
  - cause: iscsid is not installed or not running on {node}, so there is no such process
    favouredBy: [iscsi]
    shows: no iscsid
    advice: Install open-iscsi and start iscsid; on Talos, add the iscsi-tools extension.
  leadsTo: [iscsi-missing]

- kind: volume-not-ready
  level: vague
  source: https://github.com/container-storage-interface/spec/blob/e981e2a057ca/spec.md
  matches:
  - '\b(volume|disk)( \S+)? (is )?(still )?(not (yet )?(ready|available|online)|(in|has) (an? )?(invalid|wrong|incorrect|error|failed) (state|status))'
  - '(volume|disk).{0,60}\b(state|status) is "?(creating|detaching|attaching|reserved|error|failed|maintenance)'
  when: [stage-provision|stage-attach]
  means: the storage has the volume in a state that does not allow this, as an earlier operation
    on it has not ended or has failed
  check: kubectl logs -n DRIVER_NAMESPACE DRIVER_POD --all-containers --since=1h
  confirms: it names the state, which the storage's own console also shows
  advice: Wait a few minutes. If the state stays, end or reset that operation on the storage.

- kind: backend-answers-html
  level: general
  source: https://github.com/golang/go/blob/master/src/encoding/json/scanner.go
  matches:
  - 'invalid character .<. looking for beginning of value'
  when: [stage-provision|stage-attach]
  means: the driver expects JSON from the storage's API, and gets a web page
  check: kubectl logs -n DRIVER_NAMESPACE CONTROLLER_POD --all-containers --since=1h
  reasons:
  - cause: the API's address, port or path in the driver's configuration is wrong
    shows: an address that is not the API's
    advice: Correct it.
  - cause: the API is down or refuses the login, and it or a proxy answers with an error page
    shows: the right address
    advice: Request that address from the driver's pod, and mend what the page says.
