"""Finds the credentials in a mount option, a volume attribute or a class's parameter.

A user's driver may read any setting, so only those with a mark of a credential are replaced.
"""

import re
from collections.abc import Callable

# An abbreviation counts only as a word of its own, as in `chapPw` or `s3_sk`.
_WORD_START = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_WORD_END = r"(?-i:(?![a-z]|(?<=[A-Z])[A-Z]))"
_ABBREVIATIONS = rf"{_WORD_START}(?:pw|psw|pswd|psk|jwt|sk|pin|otp){_WORD_END}"
_WORDS = (
    r"pass|pwd|secret|token|key|cred|auth|sas\b|sig\b|signature|cert|connection|licen[sc]e|bearer|"
    + _ABBREVIATIONS
)
_NAMES_A_CREDENTIAL = re.compile(_WORDS, re.IGNORECASE)
_NAMES_AN_OBJECT = re.compile(r"(secret|class)[-_]?name(space)?$|^secretProviderClass$", re.I)
# A flag that has no value yet, such as `--secret-key`, `password` or `-p`.
_OPEN_FLAG = rf"(?:(?:{_WORDS})(?:word|wd|phrase|entials?|s)?|(?<![^\s,])-p)"
_ENDS_IN_AN_OPEN_FLAG = re.compile(rf"(?:^|[\s,])(?!no)[\w.-]{{0,60}}?{_OPEN_FLAG}[=:]?$", re.I)
_WITH_WHAT_FOLLOWS = (
    rf"""(?:{_WORDS})[\w.-]{{0,60}}["']?(?: *[=:]\s*| +)""",  # password=, "token": or --secret-key
    r"user(?:name)?=[^%,]{0,99}%",  # as in user=me%password
    rf"(?<![^\s,])(?!no)[\w.-]{{0,60}}?{_OPEN_FLAG}[ ,]",
    r"^basic ",
)
_ASSIGNED = re.compile(rf"({'|'.join(_WITH_WHAT_FOLLOWS)})(.+)", re.IGNORECASE | re.DOTALL)
_BEFORE_HOST = re.compile(r"^([\w+.-]*:?//|\\\\|)(.+)(?=@)")  # as in //user:password@host
_LONG_RUN = re.compile(r"[A-Za-z0-9+]{24,}")
READ_AS_PLACES = ("server", "share", "subdir", "source", "storageaccount", "sharename")


def without_credentials(
    key: str, text: str, stand_in: Callable[[str], str], previous: str = ""
) -> str:
    """Returns the text with a stand-in for whatever in it may be a credential.

    In a list of options, `previous` is the one before it, which may be a flag for this value.
    """
    if _NAMES_AN_OBJECT.search(key):
        return text
    if _NAMES_A_CREDENTIAL.search(key) or "\n" in text or len(text) > 1000:
        return stand_in(text)
    if _ENDS_IN_AN_OPEN_FLAG.search(previous[-100:]) and not text.startswith("--"):
        return stand_in(text)
    for pattern in (_ASSIGNED, _BEFORE_HOST):
        text = pattern.sub(lambda found: found[1] + stand_in(found[2]), text, count=1)
    is_free = bool(key) and key.lower() not in READ_AS_PLACES and not text.startswith("/")
    return stand_in(text) if is_free and any(map(_looks_random, _LONG_RUN.findall(text))) else text


def _looks_random(run: str) -> bool:
    """Generated keys and tokens mix both cases and digits, as names and IDs in hex do not."""
    kinds = str.isupper, str.islower, str.isdigit
    return all(sum(map(is_kind, run)) >= 2 for is_kind in kinds)
