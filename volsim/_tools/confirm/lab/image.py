"""The lab's only container image, which is built from a static busybox."""

import hashlib
import io
import json
import os
import platform
import subprocess
import tarfile
from pathlib import Path

from volsim._tools.confirm.lab.common import STATE

NAME = "localhost/busybox:lab"
ARCHIVE = STATE / "image.tar"
_IDLE = "trap 'exit 0' TERM; while :; do sleep 86400 & wait; done"


def build() -> None:
    """Writes the archive that each node imports."""
    busybox = os.environ["LAB_BUSYBOX"]
    applets = set(subprocess.check_output([busybox, "--list"], text=True).split()) - {"busybox"}
    layer = _tar({"bin/busybox": Path(busybox).read_bytes()}, [f"bin/{name}" for name in applets])
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", _IDLE]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [NAME], "Layers": ["layer.tar"]}]
    documents = {"config.json": config, "manifest.json": manifest}
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    ARCHIVE.write_bytes(_tar({"layer.tar": layer, **files}, []))


def _tar(files: dict[str, bytes], busybox_links: list[str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))
        for name in busybox_links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, "busybox"
            archive.addfile(entry)
    return buffer.getvalue()
