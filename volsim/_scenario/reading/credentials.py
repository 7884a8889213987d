"""Finds the credentials in a mount option, a volume attribute or a class's parameter."""

import re
from collections.abc import Callable

_WORDS = r"pass|pwd|secret|token|key|cred|auth|sas\b|sig\b|signature|cert|connection|licen[sc]e"
_NAMES_A_CREDENTIAL = re.compile(_WORDS, re.IGNORECASE)
_NAMES_AN_OBJECT = re.compile(r"(secret|class)[-_]?name(space)?$|^secretProviderClass$", re.I)
# All that follows `password=`, `"token": ` or `--secret-key `, and the password of `user=me%...`.
_ASSIGNED = re.compile(
    rf"""((?:{_WORDS})[\w.-]{{0,60}}["']?(?: *[=:]\s*| +)|user(?:name)?=[^%,]{{0,99}}%)(.+)""",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_HOST = re.compile(r"^([\w+.-]*:?//|\\\\|)(.+)(?=@)")  # as in //user:password@host


def without_credentials(key: str, text: str, stand_in: Callable[[str], str]) -> str:
    """Returns the text with a stand-in for whatever in it may be a credential."""
    if _NAMES_AN_OBJECT.search(key):
        return text
    if _NAMES_A_CREDENTIAL.search(key) or "\n" in text or len(text) > 1000:
        return stand_in(text)
    for pattern in (_ASSIGNED, _BEFORE_HOST):
        text = pattern.sub(lambda found: found[1] + stand_in(found[2]), text, count=1)
    return text
