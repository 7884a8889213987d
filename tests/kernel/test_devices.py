"""The model's disks against this machine's kernel, on loop devices in a private mount namespace.

Each case has a shell command for the real side and a function for the model. Both give `ok`, or the
words of the error.
"""

import os
import shutil
import subprocess

import pytest

import volsim
from tests.helpers import header
from tests.test_claims import IDLE
from tests.test_disks import DISK, disk
from volsim_models.core.errors import Failure
from volsim_models.linux import files
from volsim_models.linux.devices import BLANK, Claim, Disk
from volsim_models.linux.formatting import SafeFormat
from volsim_models.linux.inodes import Inode
from volsim_models.linux.permissions import User
from volsim_models.world.disks import DiskState

ERRORS = (
    *("input/output error", "no space left on device", "permission denied", "wrong fs type"),
    *("already mounted or mount point busy", "busy"),
)
SET_UP = """
truncate -s 320M image; mkdir m other; dev=$(losetup -f --show image) || exit 77
own=$dev; trap 'losetup -d $own' EXIT
mkfs.$type -q $dev && mount $dev m || exit 77
echo old >m/old; sync -f m
say() { if out=$(sh -c "$1" 2>&1); then echo ok; else echo $out; fi; }
export dev
"""
SHUT_DOWN = "xfs_io -x -c shutdown m"
FILL = """
fallocate -l $(($(df --output=avail -k m | tail -1) - 2048))k m/filler
cat /dev/zero >>m/filler; n=0; while mkdir m/filler$n; do n=$((n+1)); done
"""
AS_USER = "setpriv --reuid 1000 --regid 1000 --groups 7 "
HOLD = """python3 -c '
import os, subprocess
os.open(os.environ["dev"], os.O_EXCL)
exit(subprocess.call(["mount", os.environ["dev"], "m"]))'"""


class Model:
    """A node with a new filesystem at /m."""

    def __init__(self, type):
        simulation = volsim.Simulation(volsim.loads(header(spec=DISK) + disk() + IDLE))
        self.cluster = simulation._live.cluster
        self.type, self.store = type, self.cluster.store_named("pv-1")
        self.kernel = self.cluster.hosts["node-1"].kernel
        self.root, self.store.disk.format = self.kernel.init, BLANK
        self.device = self.store.device_on(self.kernel)
        self.root.mkdir("/m")
        self.root.mkdir("/other")
        self.mount("/m")
        self.root.write("/m/old", "old")

    def mount(self, target, type=None, path=None, options=()):
        commands = SafeFormat(
            self.kernel, path or self.device.path, target, type or self.type, options
        )
        try:
            next(commands.prepare())
        except StopIteration as done:
            self.root.mount(done.value, target)

    def become(self, state):
        self.cluster.disks.set_state(self.store, state)

    def as_user(self):
        process = self.root.spawn("user")
        process.user = User(1000, (1000, 7))
        return process

    def give_to_group(self):
        self.store.root.owner = self.store.root.owner.given_to(7, is_directory=True)

    def hold(self):
        self.root.umount("/m")
        self.kernel.devices.claims[self.store.disk] = Claim(self.root.spawn("holder"), 0)

    def mount_clone(self, *options):
        origin = self.store.disk

        def new_filesystem(kernel, type, source):
            return kernel.new_filesystem(type, source)

        clone = Disk("clone", Inode(), "/clone", origin.uuid, new_filesystem, origin.format)
        self.mount("/other", path=self.kernel.devices.add(clone).path, options=options)

    def lock(self):
        self.root.create("/k")
        filesystem, node = self.device.bound_node(self.kernel)
        self.root.mount(filesystem, "/k", root=node)
        self.kernel.devices.attach_loop(self.root, "/k")


# By name: what is done first on each side, and then each command with its counterpart.
CASES = {
    "shut down": (
        SHUT_DOWN,
        lambda m: m.become(DiskState.SHUT_DOWN),
        {
            "stat m": lambda m: m.root.stat("/m"),
            "ls m": lambda m: m.root.listdir("/m"),
            "cat m/old": lambda m: m.root.read("/m/old"),
            "touch m/new": lambda m: m.root.create("/m/new"),
            "mkdir m/folder": lambda m: m.root.mkdir("/m/folder"),
            "rm m/old": lambda m: m.root.unlink("/m/old"),
            "mount $dev other": lambda m: m.mount("/other"),
            "touch other/new": lambda m: m.root.create("/other/new"),
            "umount other m": lambda m: [m.root.umount(each) for each in ("/other", "/m")],
            "mount $dev m && cat m/old": lambda m: (m.mount("/m"), m.root.read("/m/old")),
        },
    ),
    "full": (
        FILL,
        lambda m: m.become(DiskState.FULL),
        {
            "mkdir m/folder": lambda m: m.root.mkdir("/m/folder"),
            "head -c 9M /dev/zero >>m/old": lambda m: m.root.write("/m/old", "much more"),
            "cat m/old": lambda m: m.root.read("/m/old"),
            "rm m/old": lambda m: files.remove(m.root, "/m/old"),
        },
    ),
    "owned by root": (
        "chmod 755 .",
        lambda m: None,
        {
            f"{AS_USER} touch m/new": lambda m: m.as_user().create("/m/new"),
            f"{AS_USER} rm -f m/old": lambda m: m.as_user().unlink("/m/old"),
            "chgrp 7 m && chmod ug+rwx,g+s m": lambda m: m.give_to_group(),
            f"{AS_USER} mkdir m/new": lambda m: m.as_user().mkdir("/m/new"),
            f"{AS_USER} truncate -s 9 m/old": lambda m: m.as_user().write("/m/old", "new"),
        },
    ),
    "held": ("umount m", Model.hold, {HOLD: lambda m: m.mount("/m")}),
    "of another type": (
        "umount m; [ $type = xfs ] && export other=ext4 || export other=xfs",
        lambda m: m.root.umount("/m"),
        {"mount -t $other $dev m": lambda m: m.mount("/m", {"xfs": "ext4"}.get(m.type, "xfs"))},
    ),
    "cloned": (
        "fsfreeze -f m; cp --sparse=always image copy; fsfreeze -u m\n"
        'export clone=$(losetup -f --show copy); own="$own $clone"',
        lambda m: None,
        {"mount $clone other": Model.mount_clone},
    ),
    "locked by a loop device": (
        'touch k; mount --bind $dev k; own="$(losetup -f --show k) $own"',
        Model.lock,
        {"umount k": lambda m: m.root.umount("/k"), "rm k": lambda m: m.root.unlink("/k")},
    ),
}


def outcome(text):
    return next((each for each in ERRORS if each in text.lower()), text)


def on_the_model(type, prepare, actions):
    prepare(model := Model(type))
    for action in actions:
        try:
            action(model)
        except Failure as error:
            yield outcome(error.message)
        else:
            yield "ok"


def on_this_kernel(folder, type, prepare, commands):
    needed = ("unshare", "losetup", "setpriv", "xfs_io", f"mkfs.{type}")
    if os.geteuid() or not all(map(shutil.which, needed)):
        pytest.skip(f"this needs root, and {', '.join(needed)}")
    script = f'{SET_UP}\n{{\n{prepare}\n}} 2>/dev/null\nfor each in "$@"; do say "$each"; done'
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script, "sh", *commands],
        cwd=folder,
        env=os.environ | {"type": type, "LC_ALL": "C"},
        capture_output=True,
        text=True,
    )
    if not done.stdout:
        pytest.skip(f"this machine gives no loop device with {type}: {done.stderr}")
    return list(map(outcome, done.stdout.splitlines()))


@pytest.mark.parametrize("type", ["ext4", "xfs"])
@pytest.mark.parametrize("case", CASES)
def test_a_disk_answers_as_a_real_one(case, type, tmp_path):
    script, prepare, actions = CASES[case]
    real = on_this_kernel(tmp_path, type, script, actions)
    assert list(on_the_model(type, prepare, actions.values())) == real
