# The secrets-store driver and its providers. catalogue.py describes the fields.

- kind: missing-provider-class
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'failed to get secretproviderclass (?P<name>\S+?),.*not found'
  - 'failed to get spc (?P<name>\S+?),.*not found'
  means: the SecretProviderClass {name} does not exist in the pod's namespace
  check: kubectl get secretproviderclasses -A
  confirms: it is absent, or in another namespace
  advice: Create it in the pod's namespace.

- kind: missing-provider
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/pkg/secrets-store/nodeserver.go
  matches:
  - 'error connecting to provider "(?P<name>[^"]+)"'
  - 'provider not found'
  - 'failed to find provider binary'
  means: the secrets-store provider is not running on {node}, as it is not installed or does not
    tolerate the node's taints, or its socket is in a directory
    that the driver does not read
  check: kubectl get pods -A -o wide --field-selector spec.nodeName={node}
  confirms: it has no provider pod, or one with another providers directory
  advice: Install the provider with the node's tolerations, and give it and the driver one providers
    directory.

- kind: provider-error-missing
  level: vague
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/012fd42a6331/provider/secrets_manager_provider.go
  matches:
  - 'Failed to fetch (secret|parameters?) from all regions'
  means: the AWS provider got no value, and leaves out why; it says the same of a failed login,
    a store that it cannot reach, and a jmesPath that does not fit the secret
  check: kubectl logs -n PROVIDER_NAMESPACE PROVIDER_POD --since=1h
  gather: the provider's own error, on the pod's node

- kind: secret-store-refuses
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secrets_manager_provider.go
  matches:
  - 'Failed fetching (secret|parameters).*AccessDenied'
  - 'does not have secrets get permission'
  - 'ForbiddenBy(Rbac|Policy|Firewall|Connection)'
  - '^(?!.*failed to login).*Code: 403\. Errors'
  - 'Caller is not authorized'
  when: [secrets-store]
  means: the secret store does not give the pod's identity that secret
  check: kubectl logs -n PROVIDER_NAMESPACE PROVIDER_POD --since=1h
  reasons:
  - cause: the identity's role or policy lacks the permission, or the store's firewall refuses
      the node
    shows: access denied
    advice: Grant the pod's identity read access to the secret, and allow its network.
  - cause: the secret's name or region in the SecretProviderClass is wrong
    shows: not found
    advice: Correct the SecretProviderClass.

- kind: secret-too-large
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/docs/book/src/troubleshooting.md
  matches:
  - 'grpc: received message larger than max'
  when: [secrets-store]
  means: the secrets are larger than the 4 MiB that the driver accepts from a provider
  check: kubectl get secretproviderclasses -n {namespace} -o yaml
  confirms: it lists that much
  advice: Raise the driver's --max-call-recv-msg-size.

- kind: secret-not-in-store
  source: https://github.com/hashicorp/vault-csi-provider/blob/becf48f18663/internal/provider/provider.go
  matches:
  - 'SecretNotFound|ResourceNotFoundException|invalid parameters: '
  - 'empty response from "'
  - 'key "[^"]*" does not exist at the secret path'
  - 'does not point to a valid object'
  - 'Secret \[\S+\] not found'
  - 'error requesting secret.*Code: 404'
  when: [secrets-store]
  means: the store has no secret or key under a name that the SecretProviderClass gives
  check: kubectl get secretproviderclasses -n {namespace} -o yaml
  confirms: an object's name, type, path or key differs from the store's
  advice: Correct the SecretProviderClass, or create the secret in the store.

- kind: vault-login
  source: https://github.com/hashicorp/vault-csi-provider/blob/becf48f18663/internal/client/client.go
  matches:
  - 'failed to login.*(Code: 40[03]|not authorized|invalid role name|claim "\w+" is invalid)'
  when: [secrets-store]
  means: Vault refuses the pod's login through its Kubernetes auth method
  check: kubectl get secretproviderclasses -n {namespace} -o yaml
  reasons:
  - cause: the role does not exist, or is not bound to the pod's service account and namespace
    shows: another roleName than Vault has for that service account
    advice: Bind the role to the service account and its namespace.
  - cause: the auth method has the wrong mount path, issuer or API server, or may not review tokens
    shows: the right role
    advice: Correct the auth method's configuration, and give it system:auth-delegator.

- kind: secrets-store-volume
  source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/0aad886f70e9/pkg/secrets-store/nodeserver.go
  matches:
  - 'secretProviderClass is not set'
  - 'Readonly is not true in request'
  - '(provider|parameters) not set in \S+/'
  means: 'a field that the secrets-store driver demands is missing: the volume needs readOnly: true
    and a secretProviderClass, and that needs a provider and parameters'
  check: kubectl get pods,secretproviderclasses -n {namespace} -o yaml
  confirms: the field that the error names is absent
  advice: Set that field.

- kind: pod-identity-unbound
  source: https://github.com/Azure/secrets-store-csi-driver-provider-azure/blob/d5f7cf5b598c/pkg/auth/auth.go
  matches:
  - 'nmi response failed'
  means: aad-pod-identity gives the pod no token, as no AzureIdentity is bound and assigned to it
  check: kubectl get azureidentitybindings,azureassignedidentities -A
  confirms: none selects the pod's aadpodidbinding label
  advice: Correct the label or the binding, and read the log of MIC.

- kind: key-vault-unreachable
  source: https://github.com/Azure/secrets-store-csi-driver-provider-azure/blob/d5f7cf5b598c/website/content/en/troubleshooting/_index.md
  matches:
  - 'Failure sending request: StatusCode=0'
  when: [secrets-store]
  means: the provider cannot reach Key Vault, for a firewall or a network policy
  check: kubectl get networkpolicies -A
  confirms: the provider's egress to the vault is blocked
  advice: Allow the provider's pods to reach the vault.

- kind: no-token-requests
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/utils/token_parser.go
  matches:
  - 'serviceAccount\.tokens not provided'
  - 'service account tokens not found'
  means: the driver passes the provider no service account token, as its CSIDriver has no
    tokenRequests
  check: kubectl get csidriver secrets-store.csi.k8s.io -o yaml
  confirms: it lacks tokenRequests for the provider's audience
  advice: Set tokenRequests in the driver's chart.

- kind: bad-provider-class
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secret_descriptor.go
  matches:
  - 'Failed to load SecretProviderClass'
  - 'missing ''roleName'' in SecretProviderClass|no secrets configured - the provider'
  - 'within a SecretProviderClass must be unique'
  - '(keyvaultName|tenantId|objects) is not set'
  - 'failed to (yaml )?unmarshal (\w+ )?objects'
  - 'Object(Name|Type) must be specified|Invalid objectType|Name already in use for object'
  means: the SecretProviderClass lacks a parameter that its provider demands, or its objects are not a valid list
  check: kubectl get secretproviderclasses -n {namespace} -o yaml
  confirms: its objects are misindented or lack objectName
  advice: Correct that list.

- kind: secret-not-json
  source: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secret_value.go
  matches:
  - 'Invalid JSON used with jmesPath|Invalid JMES (Path|search result)'
  means: the SecretProviderClass picks a key with jmesPath, and the secret is not JSON, or the
    path is invalid or gives no string
  check: kubectl get secretproviderclass -n {namespace} -o yaml
  confirms: it has that jmesPath
  advice: Store the secret as JSON with string values, and quote keys that have hyphens.
