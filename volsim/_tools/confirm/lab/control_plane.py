"""etcd, the API server, the controller manager and the scheduler."""

import json

from volsim._tools.confirm.lab import api
from volsim._tools.confirm.lab.common import API_ADDRESS, STATE, require, run
from volsim._tools.confirm.lab.process import Process
from volsim._tools.confirm.lab.settings import Settings

KEY = STATE / "tls.key"
KUBECONFIG = STATE / "kubeconfig"
_ETCD = "http://127.0.0.1:2379"
# Each controller that runs, and the first release in which it does.
_CONTROLLERS = {
    **dict.fromkeys(("attachdetach", "persistentvolume-binder", "persistentvolume-expander"), 0),
    **dict.fromkeys(("pv-protection", "pvc-protection", "nodelifecycle", "podgc"), 0),
    **dict.fromkeys(("garbagecollector", "deployment", "replicaset", "statefulset"), 0),
    **dict.fromkeys(("replicationcontroller", "daemonset", "job"), 0),
    "ttl-after-finished": 12,
    "ephemeral-volume": 21,
    "taint-eviction-controller": 29,
}


def gate_flags(settings: Settings) -> list[str]:
    gates = ",".join(f"{name}={str(on).lower()}" for name, on in settings.feature_gates.items())
    return [f"--feature-gates={gates}"] if gates else []


class ControlPlane:
    def __init__(self, settings: Settings, manager_flags: list[str]) -> None:
        _write_credentials()
        gates = gate_flags(settings)
        self.etcd = Process("etcd", f"""etcd --data-dir=/var/lib/etcd
            --listen-client-urls={_ETCD} --advertise-client-urls={_ETCD}""".split())  # fmt: skip
        # Without the ServiceAccount plugin, pods get no token volume.
        apiserver = f"""kube-apiserver --etcd-servers={_ETCD} --service-account-key-file={KEY}
            --advertise-address={API_ADDRESS} --bind-address={API_ADDRESS}
            --tls-cert-file={api.CERTIFICATE} --tls-private-key-file={KEY}
            --token-auth-file={STATE}/tokens --service-cluster-ip-range=10.98.0.0/24
            --disable-admission-plugins=ServiceAccount --profiling=false""".split()
        if settings.minor >= 20:
            apiserver.append(f"--service-account-signing-key-file={KEY}")
            apiserver.append(f"--service-account-issuer=https://{API_ADDRESS}")
        if settings.in_vm:
            apiserver.append("--allow-privileged")
        self.apiserver = Process("apiserver", [*apiserver, *gates])
        client = [f"--kubeconfig={KUBECONFIG}", "--leader-elect=false", "--secure-port=0", *gates]
        controllers = [name for name, first in _CONTROLLERS.items() if settings.minor >= first]
        self.controller_manager = Process(
            "controller-manager",
            [
                *(settings.controller_manager, *manager_flags, *client, "-v=2"),
                *(f"--controllers={','.join(controllers)}", "--flex-volume-plugin-dir=/tmp/flex"),
                "--pvclaimbinder-sync-period=1s",  # a bind that loses a race would wait 15 s
            ],
        )
        self.scheduler = Process("scheduler", ["kube-scheduler", *client])

    def start(self) -> None:
        """Starts etcd and the API server. The others start once that answers."""
        run("ip", "address", "add", f"{API_ADDRESS}/32", "dev", "lo")
        self.etcd.start()
        self.apiserver.start()

    def wait(self) -> None:
        def is_up() -> bool:
            self.etcd.check()
            self.apiserver.check()
            return api.is_up()

        require(is_up, "the API server", period=0.5)


def _write_credentials() -> None:
    for command in (
        f"openssl ecparam -genkey -name prime256v1 -noout -out {KEY}",
        f"""openssl req -x509 -config /dev/null -key {KEY} -subj /CN=lab -out {api.CERTIFICATE}
            -addext subjectAltName=IP:{API_ADDRESS} -addext basicConstraints=CA:TRUE""",
    ):
        run(*command.split())
    (STATE / "tokens").write_text(f"{api.TOKEN},lab,lab,system:masters\n")
    cluster = {"server": f"https://{API_ADDRESS}:6443", "certificate-authority": "tls.crt"}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "lab", "user": {"token": api.TOKEN}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
        "current-context": "lab",
    }
    KUBECONFIG.write_text(json.dumps(config))
