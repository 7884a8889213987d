# What the API server and its admission plugins refuse.

- kind: webhook-denies
  level: general
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/errors/statuserror.go
  matches:
  - 'admission webhook "(?P<name>[^"]+)" denied the request'
  when: [stage-provision|stage-attach|stage-mount]
  means: the admission webhook {name} refuses an object that the volume needs, such as a
    provisioner's helper pod
  check: kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations
  confirms: it lists that webhook, whose policy the message names
  advice: Exempt the driver's namespace from that policy, or meet it.

- kind: webhook-down
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/errors/statuserror.go
  matches:
  - 'failed calling webhook "(?P<name>[^"]+)"'
  when: [stage-provision|stage-attach|stage-mount]
  means: the API server cannot call the admission webhook {name}, and so refuses what the driver
    creates
  check: kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml
  confirms: the webhook's Service has no ready pod, or the API server cannot reach it
  advice: Start the webhook's pods, or open the path from the API server to them.

- kind: pod-security
  source: https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/pod-security-admission/policy/check_restrictedVolumes.go
  matches:
  - 'forbidden: violates PodSecurity.*(hostPath|restricted volume type)'
  means: the namespace's Pod Security level forbids that type of volume, so the pod is never
    created
  check: kubectl get namespaces -L pod-security.kubernetes.io/enforce
  confirms: that pod's namespace enforces baseline or restricted
  advice: Use a claim instead. For a storage driver's own pods, label their namespace privileged.

- kind: claim-immutable
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go
  matches:
  - 'requests\.storage: Forbidden: field can not be less than'
  - 'PersistentVolumeClaim.* spec is immutable after creation'
  means: a claim's spec cannot change once it is created, but to ask for more storage
  check: kubectl get pvc {claim} -n {namespace} -o yaml
  confirms: it differs from what is applied, in its class, modes or volume, or is larger
  advice: Apply what it has, or copy the data to a new claim.

- kind: mount-without-volume
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go
  matches:
  - 'volumeMounts\[\d+\]\.name: Not found: "(?P<name>[^"]+)"'
  means: a container mounts the volume "{name}", and the pod has no valid volume of that name
  check: kubectl get events -n {namespace} --field-selector reason=FailedCreate
  confirms: the template's volumes lack that name, or that volume is itself invalid
  advice: Give the volume and its volumeMount one name.
