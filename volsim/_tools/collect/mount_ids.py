"""A program that prints the mount ID behind each link of /proc that standard input names.

Opening such a link asks a network filesystem's server, so each has a thread of its own.
"""

import os
import re
import sys
from contextlib import suppress
from threading import Thread


def mount_id(fdinfo: str) -> str | None:
    found = re.search(r"^mnt_id:\s+(\d+)", fdinfo, re.MULTILINE)
    return found[1] if found else None


def _print_mount_id(link: str) -> None:
    with suppress(OSError):
        descriptor = os.open(f"/proc/{link}", os.O_PATH)
        with open(f"/proc/self/fdinfo/{descriptor}") as info:
            os.write(sys.stdout.fileno(), f"{link} {mount_id(info.read())}\n".encode())
        os.close(descriptor)


if __name__ == "__main__":
    for _link in sys.stdin.read().split():
        Thread(target=_print_mount_id, args=(_link,)).start()
