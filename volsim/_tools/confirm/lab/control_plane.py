"""etcd, the API server, the controller manager and the scheduler."""

import json
import subprocess

from volsim._tools.confirm.lab import api
from volsim._tools.confirm.lab.common import API_ADDRESS, STATE, require
from volsim._tools.confirm.lab.process import Process

KEY = STATE / "tls.key"
KUBECONFIG = STATE / "kubeconfig"
_ETCD = "http://127.0.0.1:2379"
_CONTROLLERS = """attachdetach persistentvolume-binder pv-protection pvc-protection nodelifecycle
    podgc garbagecollector deployment replicaset replicationcontroller statefulset daemonset job"""


class ControlPlane:
    def __init__(self, minor: int, manager: list[str]) -> None:
        """`manager` is the controller manager's program, and its own flags."""
        _write_credentials()
        self._etcd = Process("etcd", f"""etcd --data-dir=/var/lib/etcd --heartbeat-interval=10
            --election-timeout=100 --listen-client-urls={_ETCD} --advertise-client-urls={_ETCD}
            """.split())  # fmt: skip
        # Without the ServiceAccount plugin, pods get no token volume.
        self._apiserver = Process("apiserver", f"""kube-apiserver --etcd-servers={_ETCD}
            --advertise-address={API_ADDRESS} --bind-address={API_ADDRESS}
            --tls-cert-file={api.CERTIFICATE} --tls-private-key-file={KEY}
            --token-auth-file={STATE}/tokens --service-cluster-ip-range=10.98.0.0/24
            --service-account-key-file={KEY} --disable-admission-plugins=ServiceAccount
            """.split() + (f"""--service-account-signing-key-file={KEY}
            --service-account-issuer=https://{API_ADDRESS}""".split() if minor >= 20 else []),
        )  # fmt: skip
        client = [f"--kubeconfig={KUBECONFIG}", "--leader-elect=false"]
        controllers = _CONTROLLERS.split() + (["ephemeral-volume"] if minor >= 21 else [])
        if minor >= 29:
            controllers.append("taint-eviction-controller")
        self.controller_manager = Process(
            "controller-manager",
            [
                *(*manager, *client, "--secure-port=0", "-v=2"),
                *(f"--controllers={','.join(controllers)}", "--flex-volume-plugin-dir=/tmp/flex"),
                "--pvclaimbinder-sync-period=1s",  # a bind that loses a race would wait 15 s
            ],
        )
        self.scheduler = Process("scheduler", ["kube-scheduler", *client, "--secure-port=0"])

    def start(self) -> None:
        subprocess.run(["ip", "address", "add", f"{API_ADDRESS}/32", "dev", "lo"], check=True)
        self._etcd.start()
        self._apiserver.start()

    def wait(self) -> None:
        require(lambda: api.exists("/api/v1/namespaces/default"), "the API server")


def _write_credentials() -> None:
    for command in (
        f"openssl ecparam -genkey -name prime256v1 -noout -out {KEY}",
        f"""openssl req -x509 -config /dev/null -key {KEY} -subj /CN=lab -out {api.CERTIFICATE}
            -addext subjectAltName=IP:{API_ADDRESS} -addext basicConstraints=CA:TRUE""",
    ):
        subprocess.run(command.split(), check=True)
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
