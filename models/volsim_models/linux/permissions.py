"""Who may use a file: owners and modes, and SELinux levels."""

import re
from typing import NamedTuple

from volsim_models.core.causes.base import Cause

_SETGID, _WRITE_AND_SEARCH, _WRITE = 0o2000, 0o3, 0o2


class Owner(NamedTuple):
    user: int
    group: int
    mode: int

    def given_to(self, group: int, is_directory: bool) -> "Owner":
        """Gives what fsGroup makes of it."""
        return Owner(self.user, group, self.mode | (0o2770 if is_directory else 0o660))


ROOTS_FOLDER, ROOTS_FILE = Owner(0, 0, 0o755), Owner(0, 0, 0o644)


class User(NamedTuple):
    """A process's user, and its groups, the primary one first."""

    id: int
    groups: tuple[int, ...]

    def may_write(self, owner: Owner, is_directory: bool) -> bool:
        if self.id == 0:
            return True
        shift = 6 if self.id == owner.user else 3 if owner.group in self.groups else 0
        needed = _WRITE_AND_SEARCH if is_directory else _WRITE
        return owner.mode >> shift & needed == needed

    def owner_of_new(self, parent: Owner, is_directory: bool) -> Owner:
        """Gives the owner of what it makes in a folder, with a umask of 022."""
        inherited = parent.mode & _SETGID
        group = parent.group if inherited else self.groups[0]
        return Owner(self.id, group, 0o755 | inherited if is_directory else 0o644)


ROOT = User(0, (0,))


class Label(NamedTuple):
    """The SELinux level of files, such as s0:c1,c2, and how they came by it."""

    level: str
    given: Cause

    def admits(self, level: str) -> bool:
        """Says whether a process with that level has all of the files' categories."""
        return _categories(self.level) <= _categories(level)


def _categories(level: str) -> set[int]:
    """Reads the categories of a level, which may have ranges such as c0.c1023."""
    found: set[int] = set()
    for first, last in re.findall(r"c(\d{1,4})(?:\.c(\d{1,4}))?", level):
        found.update(range(int(first), int(last or first) + 1))
    return found
